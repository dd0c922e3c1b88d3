package dev.loadlock.core.project;

import dev.loadlock.core.table.ColumnNames;
import java.util.List;
import java.util.Optional;

/**
 * An entry of {@code [sources]}.
 *
 * @param listed the loads that the file itself names
 * @param discovery finds the others, if it has patterns
 */
public record SourceDefinition(
    String name, List<LoadDefinition> listed, Optional<Discovery> discovery) {
  /** Starts the names of a database source's loads. */
  static String prefix(String source) {
    return ColumnNames.snakeCase(source) + "__";
  }
}
