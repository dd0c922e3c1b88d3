package dev.loadlock.postgres.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.table.ColumnNames;
import dev.loadlock.ports.capture.CaptureKind;
import dev.loadlock.ports.capture.ChangeStream;
import dev.loadlock.ports.capture.SlotReaders;
import dev.loadlock.ports.database.Database;
import dev.loadlock.ports.settings.Section;
import dev.loadlock.postgres.source.PostgresDatabase;
import java.util.Optional;
import java.util.function.Predicate;

/** Sources of {@code kind = "postgres_cdc"}. */
public final class PostgresCaptureKind implements CaptureKind {
  static final String NAME = "postgres_cdc";
  private static final int LONGEST_NAME = 63;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Optional<ChangeStream> configure(
      String sourceName, Section source, Optional<Database> database, SlotReaders readers) {
    Optional<String> slot =
        name(
            source, "slot", sourceName, "[a-z0-9_]+", "lower-case letters, digits and underscores");
    Optional<String> publication =
        name(source, "publication", sourceName, "\\P{Cc}+", "printable text");
    if (slot.isEmpty() || publication.isEmpty()) {
      return Optional.empty();
    }
    return database.map(
        found ->
            new PostgresStream(
                ((PostgresDatabase) found).endpoint(), slot.get(), publication.get(), readers));
  }

  private static Optional<String> name(
      Section source, String key, String sourceName, String pattern, String alphabet) {
    Predicate<String> isValid =
        name -> name.matches(pattern) && name.getBytes(UTF_8).length <= LONGEST_NAME;
    String byDefault = "loadlock_" + ColumnNames.snakeCase(sourceName);
    if (!source.has(key) && isValid.test(byDefault)) {
      return Optional.of(byDefault);
    }
    source.require(key, "\"loadlock\", since the source's name makes no valid one");
    return source.parse(
        key,
        "up to " + LONGEST_NAME + " bytes of " + alphabet,
        name -> Optional.of(name).filter(isValid));
  }
}
