package dev.loadlock.api;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadlock.bundle.Bundle;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.settings.Secrets;
import dev.loadlock.ports.source.Source;
import dev.loadlock.project.Refusal;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Runs loads in this process, and writes them to the run log that the command line reads.
 *
 * <p>It holds nothing open between calls, so there is nothing to close, and each call reads the
 * project file as it then is. Runs of one table take turns, among threads and among processes.
 *
 * <p>An interrupt stops a call in good order: its run rolls back and ends as {@link
 * Outcome.Failed}, unless it has already committed. The thread's interrupt status stays set.
 *
 * <p>Every call throws {@link RefusedException} if the settings or the request are wrong, and
 * {@link LoadlockException} if it cannot use the run log. Whatever happens to a run that has
 * started is an {@link Outcome}.
 */
public final class Loadlock {
  private static final String INTERRUPTED =
      "The calling thread was interrupted, so no further run was started.";

  private final Destination destination;
  private final Map<String, String> environment;
  private final OutcomeMapper outcomes;

  private Loadlock(Destination destination, Map<String, String> environment) {
    this.destination = destination;
    this.environment = environment;
    outcomes = new OutcomeMapper(destination.location(), Secrets.among(environment));
  }

  /**
   * Works on a project, with its loads, targets, run log and reports of failures.
   *
   * @param location the project file or its folder
   * @return a Loadlock for it
   */
  public static Loadlock project(Path location) {
    return new Loadlock(new ProjectDestination(absolute(location)), System.getenv());
  }

  /**
   * Loads tables into a DuckDB file, without a project. The run log is that of the file's folder,
   * in {@code .loadlock}.
   *
   * @param file which is created if it is missing
   * @return a Loadlock for it
   */
  public static Loadlock duckDb(Path file) {
    Path database = absolute(file);
    return new Loadlock(
        new DatabaseDestination("duckdb://" + database, requireNonNull(database.getParent())),
        System.getenv());
  }

  /**
   * Loads tables into a PostgreSQL database, without a project. The password is never stored; if
   * the URL has none, it is that in {@code LOADLOCK_DST_PASSWORD} or {@code PGPASSWORD}.
   *
   * @param url {@code postgres://USER:PASSWORD@HOST:PORT/DATABASE}, or the same after {@code
   *     jdbc:}. Its parameters are the connection's settings, as in {@code ?sslmode=verify-full}
   * @param folder which holds the run log, in {@code .loadlock}
   * @return a Loadlock for it
   * @throws RefusedException if the URL has another form
   */
  public static Loadlock postgres(String url, Path folder) {
    if (!url.matches("(?is)(jdbc:)?postgres(ql)?://.*")) {
      throw new RefusedException(
          "The URL must have the form postgres://USER:PASSWORD@HOST:PORT/DATABASE.");
    }
    return new Loadlock(
        new DatabaseDestination(url.replaceFirst("(?i)^jdbc:", ""), absolute(folder)),
        System.getenv());
  }

  /**
   * Adds to the process's environment variables, as this Loadlock sees them.
   *
   * @param variables for {@code ${ENV:NAME}} in settings. {@code LOADLOCK_ACTOR} is the name in the
   *     run log
   * @return a copy with these variables
   */
  public Loadlock withEnvironment(Map<String, String> variables) {
    Map<String, String> more = new HashMap<>(environment);
    more.putAll(variables);
    return new Loadlock(destination, Map.copyOf(more));
  }

  /**
   * Makes an ordinary run of a table.
   *
   * @param table to load
   * @return how it ended. A run that did not publish throws nothing, so look at it
   */
  public Outcome run(Table table) {
    return run(table, RunOptions.defaults());
  }

  /**
   * Runs a table.
   *
   * @param table to load
   * @param options of this run
   * @return how it ended. A run that did not publish throws nothing, so look at it
   */
  public Outcome run(Table table, RunOptions options) {
    List<String> name = List.of(destination.nameOf(table));
    String settings = destination.define(table, environment);
    Call call = new Call();
    Source rows = call.onCallingThread(table, environment);
    LoadResults results =
        perform(
            call,
            workspace -> {
              LoadRequest request = options.request(name, workspace.today());
              return workspace.runs().runJavaTable(settings, rows, request, RunListener.NONE);
            });
    // A table that one of its child tables has stopped is only skipped; that child knows why.
    return results.runs().stream()
        .min(Comparator.comparing(result -> result.run().wasStoppedByItsGroup()))
        .map(outcomes::of)
        .orElseThrow(() -> new LoadlockException(INTERRUPTED, null, List.of()));
  }

  /**
   * Makes ordinary runs of a project's loads, as {@link #load(RunOptions, String...)} does.
   *
   * @param names of loads, sources, dimensions or facts; none for every load
   * @return how each run ended, in their order
   */
  public List<Outcome> load(String... names) {
    return load(RunOptions.defaults(), names);
  }

  /**
   * Runs a project's loads, each after those that it needs. A failure stops only what needs it.
   *
   * @param options of these runs
   * @param names of loads, sources, dimensions or facts; none for every load
   * @return how each run ended, in their order
   * @throws LoadlockException with the outcomes that there are, if the list might lack a load:
   *     after an interrupt, or when a source could not list its tables
   */
  public List<Outcome> load(RunOptions options, String... names) {
    if (!(destination instanceof ProjectDestination)) {
      throw new RefusedException("Only a project has loads to name. Use Loadlock.project.");
    }
    List<String> wanted = List.of(names);
    Call call = new Call();
    LoadResults results =
        perform(
            call,
            workspace ->
                workspace
                    .runs()
                    .load(options.request(wanted, workspace.today()), RunListener.NONE));
    List<Outcome> ended = results.runs().stream().map(outcomes::of).toList();
    if (call.wasInterrupted()) {
      throw new LoadlockException(INTERRUPTED, null, ended);
    }
    if (!results.failures().isEmpty()) {
      throw new LoadlockException(
          results.failures().stream().map(RunFailure::getMessage).collect(joining("\n")),
          null,
          ended);
    }
    return ended;
  }

  /**
   * Publishes exactly the rows that a guard or drift stopped, as a new run. The checks still apply.
   *
   * @param runId of a run whose {@linkplain Outcome.Blocked#rowsAreHeld rows are held}
   * @param reason for the guards' history
   * @return how the new run ended
   * @throws RefusedException if the rows are gone, or the table has changed since
   */
  public Outcome approve(long runId, String reason) {
    return approve(new InspectedRows(runId, Optional.empty()), reason);
  }

  /**
   * As {@link #approve(long, String)}, for only the rows of this very outcome.
   *
   * @param blocked whose {@linkplain Outcome.Blocked#rowsAreHeld rows are held}
   * @param reason for the guards' history
   * @return how the new run ended
   * @throws RefusedException also if someone has restarted the run since
   */
  public Outcome approve(Outcome.Blocked blocked, String reason) {
    return approve(blocked.heldRows(), reason);
  }

  private Outcome approve(InspectedRows rows, String reason) {
    requireNonNull(reason);
    return review(workspace -> workspace.reviews().approve(rows, reason, RunListener.NONE));
  }

  /**
   * Drops the rows that a guard or drift stopped. The table stays as it is.
   *
   * @param runId of a run whose {@linkplain Outcome.Blocked#rowsAreHeld rows are held}
   * @throws RefusedException if it has none
   */
  public void discard(long runId) {
    perform(
        new Call(),
        workspace -> workspace.reviews().discard(new InspectedRows(runId, Optional.empty())));
  }

  /**
   * As {@link #discard(long)}, for only the rows of this very outcome.
   *
   * @param blocked whose {@linkplain Outcome.Blocked#rowsAreHeld rows are held}
   * @throws RefusedException also if someone has restarted the run since
   */
  public void discard(Outcome.Blocked blocked) {
    perform(new Call(), workspace -> workspace.reviews().discard(blocked.heldRows()));
  }

  /**
   * Puts back the rows and the cursor as they were before a run, as a new run.
   *
   * @param runId of the table's latest published run
   * @param reason for the run log
   * @return how the new run ended
   * @throws RefusedException if the table has changed since, or what it replaced is not kept
   */
  public Outcome undo(long runId, String reason) {
    Optional<String> why = Optional.of(reason);
    return review(workspace -> workspace.undos().undo(runId, why, RunListener.NONE));
  }

  /**
   * Leaves a table as a run left it, by undoing all later runs in one commit, as a new run.
   *
   * @param runId of the last run that is to stay
   * @param reason for the run log
   * @return how the new run ended
   * @throws RefusedException if there is no later run, or what one replaced is not kept
   */
  public Outcome undoTo(long runId, String reason) {
    Optional<String> why = Optional.of(reason);
    return review(workspace -> workspace.undos().undoTo(runId, why, RunListener.NONE));
  }

  /**
   * Asks the target again whether a run's commit happened.
   *
   * @param unknown an outcome from this Loadlock's run log
   * @return {@link Outcome.Published} or {@link Outcome.Failed}; or {@link Outcome.Unknown} while
   *     the target cannot be asked
   */
  public Outcome settle(Outcome.Unknown unknown) {
    // Opening the run log settles what it can.
    Run run = perform(new Call(), workspace -> workspace.runs().show(unknown.runId()));
    return outcomes.of(run, Optional.empty(), false);
  }

  private Outcome review(Function<Workspace, RunResult> work) {
    return outcomes.of(perform(new Call(), work));
  }

  private <T> T perform(Call call, Function<Workspace, T> work) {
    try {
      return call.perform(
          () -> {
            call.cancellation().check();
            try (Workspace workspace =
                destination.open(Bundle.caller(environment, call.cancellation()))) {
              return work.apply(workspace);
            }
          });
    } catch (Refusal e) {
      throw new RefusedException(
          e.problems().stream().map(outcomes::worded).collect(joining("\n")));
    } catch (RunFailure e) {
      throw new LoadlockException(outcomes.worded(e.problem()), null, List.of());
    }
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
