package dev.loadlock.folders.manifest;

/** How a table's files are written. */
public enum FileFormat {
  PARQUET,
  CSV,
  /** CSV in which an apostrophe precedes each text that a spreadsheet would run as a formula. */
  ESCAPED_CSV;

  public boolean isCsv() {
    return this != PARQUET;
  }

  public String extension() {
    return isCsv() ? ".csv" : ".parquet";
  }
}
