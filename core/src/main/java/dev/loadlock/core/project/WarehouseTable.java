package dev.loadlock.core.project;

import dev.loadlock.core.settings.Section;
import dev.loadlock.core.warehouse.TableKind;
import java.util.List;

/**
 * An entry of {@code [dimensions]} or {@code [facts]}.
 *
 * @param transformations those that feed it
 */
public record WarehouseTable(
    String name, TableKind kind, String description, List<Fed> transformations) {
  /** A transformation, with its entry as the file spells it. */
  public record Fed(LoadDefinition load, Section entry) {}

  public List<LoadDefinition> loads() {
    return transformations.stream().map(Fed::load).toList();
  }
}
