package dev.loadlock.core.warehouse;

import dev.loadlock.core.table.TableName;
import java.util.Set;

/** What a parser made of a transformation's SQL. */
public sealed interface ParsedQuery {
  /** One query, over these tables. */
  record Reads(Set<TableName> tables) implements ParsedQuery {}

  /** Anything but one query. */
  record NotAQuery(String why) implements ParsedQuery {}

  /** The parser gave up at a line. The engine itself has the last word on the syntax. */
  record Unreadable(int line, String why) implements ParsedQuery {}
}
