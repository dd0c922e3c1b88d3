package dev.loadlock.core.drift;

import dev.loadlock.core.table.ColumnType;

/** What drift can make of a column's values. */
public enum ColumnKind {
  NUMBER,
  DATE,
  TEXT,
  OTHER;

  public static ColumnKind of(ColumnType type) {
    if (type.isNumber() || type.isWideDecimal()) {
      return NUMBER;
    }
    return type.isMoment() ? DATE : type.equals(ColumnType.TEXT) ? TEXT : OTHER;
  }
}
