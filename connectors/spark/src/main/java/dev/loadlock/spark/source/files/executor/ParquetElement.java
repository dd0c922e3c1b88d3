package dev.loadlock.spark.source.files.executor;

import java.io.Serializable;

/**
 * A node of a Parquet schema.
 *
 * @param type such as {@code INT32}, {@code INT64 TIMESTAMP MICROS UTC} or {@code GROUP LIST}
 * @param precision a decimal's, else 0; so is {@code scale}
 */
public record ParquetElement(
    String name, String type, boolean repeated, int children, int precision, int scale)
    implements Serializable {}
