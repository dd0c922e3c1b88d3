/** Buckets on S3 and compatible stores. */
@NullMarked
package dev.loadlock.s3;

import org.jspecify.annotations.NullMarked;
