package dev.loadlock.core.table;

/** A table in a target. */
public record TableName(String schema, String name) {
  /** Starts every name that Loadlock keeps for itself in a target. */
  public static final String RESERVED_PREFIX = "_loadlock";

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
