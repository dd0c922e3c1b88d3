/** What the build runs to learn which classes a start needs. */
@NullMarked
package dev.loadlock.app.warmup;

import org.jspecify.annotations.NullMarked;
