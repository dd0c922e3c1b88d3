package dev.loadlock.core.source;

import dev.loadlock.core.settings.Section;
import java.util.Optional;

/** A value of {@code kind} under {@code [sources]}. */
public interface SourceKind {
  String name();

  /**
   * Reads the settings that only this kind has, asking for each of them whatever is wrong with the
   * others. Touches no data.
   *
   * @return empty if a setting that it needs is wrong, or names an unset variable
   */
  Optional<Source> configure(Section source);
}
