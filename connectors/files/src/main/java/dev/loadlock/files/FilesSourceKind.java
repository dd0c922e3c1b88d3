package dev.loadlock.files;

import dev.loadlock.core.settings.Section;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.source.SourceKind;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/** {@code kind = "files"}: a file, a folder or a glob, read as one table. */
public final class FilesSourceKind implements SourceKind {
  private final Clock clock;

  /** {@code clock} gives the time against which {@code max_file_age} is measured. */
  public FilesSourceKind(Clock clock) {
    this.clock = clock;
  }

  @Override
  public String name() {
    return "files";
  }

  @Override
  public Optional<Source> configure(Section source) {
    source.require("path", "\"exports/prices.csv\"");
    Optional<String> path =
        source.parse(
            "path",
            "a file, a folder or a glob in quotes",
            text -> Optional.of(text).filter(given -> !given.isBlank() && !given.contains("\0")));
    FilesSource.Pick pick =
        source.choice("pick", FilesSource.Pick.class).orElse(FilesSource.Pick.ALL);
    Optional<Duration> maxFileAge = source.duration("max_file_age");
    FormatSettings formats = FormatSettings.read(source);
    return path.map(
        given -> new FilesSource(source.folder(), given, pick, maxFileAge, formats, clock));
  }
}
