package dev.loadlock.core.warehouse;

import dev.loadlock.core.table.TableName;
import java.util.Set;

/** What a parser made of a transformation's SQL. */
public sealed interface Parsed {
  /** One query, over these tables. */
  record Reads(Set<TableName> tables) implements Parsed {}

  /** Anything but one query. */
  record NotAQuery(String why) implements Parsed {}

  /** The parser gave up at a line. The engine itself has the last word on the syntax. */
  record Unreadable(int line, String why) implements Parsed {}
}
