package dev.loadlock.core.source;

import dev.loadlock.core.run.Cancellation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The rows of one load. An implementation throws {@code RunFailure} for anything that would make an
 * extract incomplete: a missing path or a broken file is an error, never a short extract.
 */
public interface Source {
  /** Where the rows come from, for {@code plan}. Holds no secret. */
  String description();

  /** The files that it holds now, the earlier ones first. Empty for a source that has none. */
  List<SourceFile> files();

  /** As {@link #files()}, for a source that waits for a network to list or digest them. */
  default List<SourceFile> files(Cancellation cancellation) {
    return files();
  }

  /** The size that a file's stamp tells, if any. Files that differ in it need no digest. */
  default String sizeIn(String stamp) {
    return "";
  }

  /** Whether its rows lie in files, of which there may be none at the moment. */
  default boolean hasFiles() {
    return !filtersRows() && !startsAtCursor();
  }

  /** Whether it applies {@code where} itself, so that the target need not. */
  default boolean filtersRows() {
    return false;
  }

  /** Whether it may leave out the rows before {@link SurveyRequest#cursor}. */
  default boolean startsAtCursor() {
    return false;
  }

  /**
   * This source as it would be once a file on this machine had been delivered. Empty unless it
   * reads files.
   *
   * @param earlier the deliveries before it, which a folder would still hold
   */
  default Optional<Source> delivering(List<Path> earlier, Path file) {
    return Optional.empty();
  }

  /** Until the registration ends, a survey may leave things open for one that follows at once. */
  default Cancellation.Registration keepOpen() {
    return () -> {};
  }

  /** Learns the columns and types. What it finds holds for every row, not for a sample. */
  Survey survey(SurveyRequest request);
}
