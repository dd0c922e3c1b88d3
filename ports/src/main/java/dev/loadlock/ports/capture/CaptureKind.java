package dev.loadlock.ports.capture;

import dev.loadlock.ports.database.Database;
import dev.loadlock.ports.settings.Section;
import java.util.Optional;

/** A value of {@code kind} under {@code [sources]} that follows the changes of a database. */
public interface CaptureKind {
  String name();

  /**
   * Reads the settings that only this kind has, and touches nothing.
   *
   * @param database what the source's connection was configured as, if that is usable
   */
  Optional<ChangeStream> configure(
      String sourceName, Section source, Optional<Database> database, SlotReaders readers);
}
