package dev.loadlock.core.pipeline;

import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.Strategy;
import dev.loadlock.core.project.WriteSettings;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.SourceFile;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.LoadedFile;
import dev.loadlock.core.target.TableState;
import dev.loadlock.core.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The files that a run reads, and those that count as loaded once it has. */
final class FileSelection {
  private final WriteSettings write;
  private final Coverage coverage;
  private final Map<String, LoadedFile> loaded;
  private final List<SourceFile> toRead = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, String> namesByDigest = new HashMap<>();
  private final int listed;
  private final String source;

  FileSelection(Load load, Coverage coverage, TableState state, Cancellation cancellation) {
    this.write = load.settings().write();
    this.coverage = coverage;
    loaded = new LinkedHashMap<>(coverage == Coverage.EVERYTHING ? Map.of() : state.files());
    List<SourceFile> files = load.source().files(cancellation);
    UnaryOperator<String> sizeIn = load.source()::sizeIn;
    listed = files.size();
    source = load.source().description();
    List<String> changed = new ArrayList<>();
    Map<String, LoadedFile> gone = goneByDigest(files);
    Set<String> goneSizes =
        gone.values().stream().map(LoadedFile::stamp).map(sizeIn).collect(Collectors.toSet());
    for (SourceFile file : files) {
      cancellation.check();
      // A digest at this point costs a remote file a download of its own.
      String size = sizeIn.apply(file.stamp());
      LoadedFile known = readsOnlyNewFiles() ? loaded.get(file.name()) : null;
      LoadedFile moved =
          known == null && goneSizes.contains(size) ? gone.remove(file.digest()) : null;
      if (moved != null) {
        loaded.put(file.name(), new LoadedFile(file.name(), file.stamp(), file.digest()));
        warnings.add(
            file.name()
                + " is not appended, since it has the content of "
                + moved.name()
                + ", which was loaded and is no longer there.");
      } else if (known == null) {
        toRead.add(file);
      } else if (known.stamp().equals(file.stamp())
          || (sizeIn.apply(known.stamp()).equals(size) && known.digest().equals(file.digest()))) {
        // Remembering the new stamp spares the next run the digest.
        loaded.put(file.name(), new LoadedFile(file.name(), file.stamp(), known.digest()));
      } else {
        changed.add(file.name());
        toRead.add(file);
      }
    }
    if (appendsWholeFiles()) {
      refuseChanged(changed, load.table());
      loaded.values().forEach(file -> namesByDigest.put(file.digest(), file.name()));
    }
  }

  /** The appended files that are no longer listed. One that turns up elsewhere has only moved. */
  private Map<String, LoadedFile> goneByDigest(List<SourceFile> files) {
    Set<String> present = files.stream().map(SourceFile::name).collect(Collectors.toSet());
    return loaded.values().stream()
        .filter(file -> appendsWholeFiles() && !present.contains(file.name()))
        .collect(
            Collectors.toMap(
                LoadedFile::digest, file -> file, (first, twin) -> first, HashMap::new));
  }

  /** The files of each stage. There is always at least one group, which may be empty. */
  List<List<SourceFile>> groups() {
    if (!readsOnlyNewFiles() || write.batchFiles().isEmpty() || toRead.isEmpty()) {
      return List.of(toRead);
    }
    int size = (int) Math.min(write.batchFiles().get(), toRead.size());
    return IntStream.iterate(0, start -> start < toRead.size(), start -> start + size)
        .mapToObj(start -> toRead.subList(start, Math.min(start + size, toRead.size())))
        .toList();
  }

  List<SourceFile> toRead() {
    return toRead;
  }

  List<String> warnings() {
    return warnings;
  }

  String summary() {
    int passedOver = listed - toRead.size();
    return listed == 0
        ? source
        : source
            + ": "
            + Words.count(toRead.size(), "file")
            + " to read"
            + (passedOver == 0 ? "" : ", " + Words.number(passedOver) + " already loaded");
  }

  Map<String, LoadedFile> loaded() {
    return Map.copyOf(loaded);
  }

  /** What to remember of these files. Call it while their survey is open, and before staging. */
  List<LoadedFile> fingerprints(List<SourceFile> files) {
    if (coverage == Coverage.BACKFILL || write.strategy() == Strategy.DELETE_INSERT) {
      return List.of();
    }
    // A replace spares itself the digests; the stamps still let the load become an append later.
    boolean digests = write.strategy() != Strategy.REPLACE;
    return files.stream()
        .filter(file -> !file.isBlank())
        .map(file -> new LoadedFile(file.name(), file.stamp(), digests ? file.digest() : ""))
        .toList();
  }

  void markLoaded(List<LoadedFile> files) {
    files.forEach(file -> loaded.put(file.name(), file));
  }

  private boolean readsOnlyNewFiles() {
    return coverage == Coverage.INCREMENT && write.strategy() != Strategy.DELETE_INSERT;
  }

  private boolean appendsWholeFiles() {
    return readsOnlyNewFiles() && write.strategy() == Strategy.APPEND && write.cursor().isEmpty();
  }

  private static void refuseChanged(List<String> changed, TableName table) {
    if (!changed.isEmpty()) {
      throw new RunFailure(
          changed.get(0)
              + (changed.size() > 1 ? " and " + Words.count(changed.size() - 1L, "other file") : "")
              + " changed after being appended to "
              + table
              + ", and loading a file again would repeat its rows. Restore the old content and put new rows in a new file;"
              + " set a cursor_column if the file grows; or load everything again with --full-refresh.");
    }
  }

  /** Warnings of those that repeat an earlier file. Call it while their survey is open. */
  List<String> copiesAmong(List<SourceFile> files, Cancellation cancellation) {
    if (!appendsWholeFiles()) {
      return List.of();
    }
    List<String> copies = new ArrayList<>();
    for (SourceFile file : files) {
      cancellation.check();
      String twin = namesByDigest.putIfAbsent(file.digest(), file.name());
      if (twin != null && !file.isBlank()) {
        copies.add(
            file.name()
                + " has the same content as "
                + twin
                + ", so any rows in it are appended twice.");
      }
    }
    return copies;
  }
}
