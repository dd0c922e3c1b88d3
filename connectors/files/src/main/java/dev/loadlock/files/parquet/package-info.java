/** Reads Parquet through the engine; only metadata and single misfits reach Java. */
@NullMarked
package dev.loadlock.files.parquet;

import org.jspecify.annotations.NullMarked;
