package dev.loadlock.control.service;

import dev.loadlock.core.capture.ChangeStream;
import dev.loadlock.core.pipeline.Capturing;
import dev.loadlock.core.pipeline.Outcome;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.LoadDefinition;
import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.project.Selection;
import dev.loadlock.core.project.TableSettings;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.Patience;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Advances the slots of change capture, after the commits that let it and never before. */
record SlotRelease(Project project, RunListener listener, Cancellation cancellation) {
  SlotRelease(Workspace workspace, Definitions definitions, RunListener listener) {
    this(definitions.project(), listener, workspace.caller().cancellation());
  }

  /** Returns the run. */
  RunResult after(Load load, RunResult result) {
    after(List.of(load), List.of(result));
    return result;
  }

  /** Of the streams that these loads read. A failure costs only WAL, so it is a warning. */
  void after(List<Load> loads, Collection<RunResult> results) {
    // A held snapshot has a position that no table stores yet.
    Set<String> unsettled =
        results.stream()
            .filter(
                result ->
                    result.kind() == Outcome.Kind.BLOCKED
                        || result.run().request().parameters().isTest())
            .map(result -> result.run().request().name())
            .collect(Collectors.toSet());
    Map<String, ChangeStream> streams = new LinkedHashMap<>();
    streamsOf(loads.stream()).forEach(stream -> streams.put(stream.description(), stream));
    streamsOf(loads.stream().filter(load -> unsettled.contains(load.name())))
        .forEach(stream -> streams.remove(stream.description()));
    for (ChangeStream stream : streams.values()) {
      try {
        stream.release(
            () -> positions(stream),
            new Patience(TableSettings.DEFAULT_LOCK_TIMEOUT, cancellation));
      } catch (RunFailure | Refusal e) {
        if (cancellation.reason().isEmpty()) {
          listener.warn(
              project
                  .secrets()
                  .hide(
                      "Could not advance "
                          + stream.description()
                          + ", so it retains WAL until a later run does. "
                          + e.getMessage()));
        }
      }
    }
  }

  private static Stream<ChangeStream> streamsOf(Stream<Load> loads) {
    return loads
        .flatMap(load -> Capturing.of(load).stream())
        .map(capturing -> capturing.table().stream());
  }

  /** Of all the tables that read a slot, whichever of them the caller has loaded or may see. */
  private List<String> positions(ChangeStream stream) {
    List<LoadDefinition> readers =
        project.readersOf(stream).stream()
            .flatMap(source -> source.loads(cancellation).stream())
            .toList();
    if (readers.isEmpty()) {
      throw new Refusal("The project no longer has a table that reads it.");
    }
    return Selection.of(readers).ready().stream()
        .flatMap(load -> Capturing.of(load).stream())
        .flatMap(capturing -> capturing.storedPosition(cancellation).stream())
        .toList();
  }
}
