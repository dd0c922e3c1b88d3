/** Avro container files. */
@NullMarked
package dev.loadlock.files.avro;

import org.jspecify.annotations.NullMarked;
