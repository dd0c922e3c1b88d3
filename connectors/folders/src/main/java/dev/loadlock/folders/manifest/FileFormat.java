package dev.loadlock.folders.manifest;

import dev.loadlock.core.text.Words;

/** A value of {@code format}. */
public enum FileFormat {
  PARQUET,
  CSV;

  public String extension() {
    return "." + Words.keyword(this);
  }
}
