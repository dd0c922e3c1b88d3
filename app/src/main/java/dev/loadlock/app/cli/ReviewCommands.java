package dev.loadlock.app.cli;

import dev.loadlock.app.json.ReviewDocuments;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.review.Inspection;
import dev.loadlock.control.review.ReviewService;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.project.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Holds the commands that inspect, approve or discard held rows, undo runs and purge rows. */
final class ReviewCommands {
  private ReviewCommands() {}

  @Command(
      name = "inspect",
      description = "Show what a blocked run would change, or the rows that failed its checks.",
      footer = "  loadlock inspect 7")
  static final class Inspect implements Subcommand {
    @Parameters(paramLabel = "ID", description = "The run's number.")
    long id;

    @Option(
        names = "--limit",
        paramLabel = "N",
        description =
            "The most rows of each kind to print (default: 5 held rows, or 20 offending ones).")
    @Nullable Integer limit;

    @Override
    public ExitStatus run(Invocation invocation) {
      Optional<Integer> most = Optional.ofNullable(limit);
      if (most.orElse(1) < 1) {
        throw new Refusal("--limit must be 1 or more.");
      }
      try (Workspace workspace = invocation.open()) {
        Inspection inspection =
            workspace.reviews().inspect(id, most.orElse(ReviewService.USUAL_SAMPLES));
        invocation.answer(
            () -> ReviewDocuments.inspection(inspection),
            screen -> new InspectionView(screen, inspection, workspace.zone(), most).print());
        return ExitStatus.DONE;
      }
    }
  }

  /** Adds the option that ties a decision to the attempt whose rows were inspected. */
  abstract static class OfHeldRows extends RunsCommand.OfOneRun {
    @Option(
        names = "--attempt",
        paramLabel = "N",
        description =
            "The attempt whose rows you saw. It is refused if the run has been restarted since.")
    @Nullable Integer attempt;

    InspectedRows rows() {
      return new InspectedRows(id, Optional.ofNullable(attempt));
    }
  }

  @Command(
      name = "approve",
      description = "Publish exactly the held rows of a run that a guard or drift stopped.",
      footer = "  loadlock approve 7 --reason 'old products removed' --attempt 1")
  static final class Approve extends OfHeldRows {
    @Option(
        names = "--reason",
        required = true,
        paramLabel = "TEXT",
        description = "Why, for the guard history.")
    String reason = "";

    @Override
    ExitStatus run(Invocation invocation, Workspace workspace) {
      LiveRuns live = new LiveRuns(invocation);
      return live.conclude(LoadResults.of(workspace.reviews().approve(rows(), reason, live)));
    }
  }

  @Command(
      name = "discard",
      description = "Drop the held rows of a blocked run.",
      footer = "  loadlock discard 7 --attempt 1")
  static final class Discard extends OfHeldRows {
    @Override
    ExitStatus run(Invocation invocation, Workspace workspace) {
      Run run = workspace.reviews().discard(rows());
      return done(
          invocation,
          run,
          "Discarded the held rows of run "
              + id
              + run.start().group().map(group -> ", and of its group " + group.name()).orElse("")
              + ".");
    }
  }

  @Command(
      name = "undo",
      description = "Put back the rows, history, cursor and loaded files that a run changed.",
      footer = {"  loadlock undo 8", "  loadlock undo --to 5"})
  static final class Undo extends RunsCommand.OfOneRun {
    @Option(
        names = "--to",
        description = "Keep run ID, and undo all later runs of its table in one commit.")
    boolean to;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the run log.")
    @Nullable String reason;

    @Override
    ExitStatus run(Invocation invocation, Workspace workspace) {
      LiveRuns live = new LiveRuns(invocation);
      Optional<String> why = Optional.ofNullable(reason);
      return live.conclude(
          LoadResults.of(
              to
                  ? workspace.undos().undoTo(id, why, live)
                  : workspace.undos().undo(id, why, live)));
    }
  }

  @Command(
      name = "purge",
      description =
          "Erase rows from a table and from every copy that Loadlock keeps. This cannot be undone.",
      footer =
          "  loadlock purge customers --where 'customer_id = 17' --reason 'erasure request 204'")
  static final class PurgeRows implements Subcommand.OfRuns {
    @Parameters(paramLabel = "NAME", description = "A load, a dimension or a fact.")
    String name = "";

    @Option(
        names = "--where",
        required = true,
        paramLabel = "SQL",
        description = "True of the rows to erase. It is not stored.")
    String where = "";

    @Option(
        names = "--reason",
        required = true,
        paramLabel = "TEXT",
        description = "Why, for the run log.")
    String reason = "";

    @Override
    public ExitStatus run(Invocation invocation) {
      try (Workspace workspace = invocation.open()) {
        LiveRuns live = new LiveRuns(invocation);
        return live.conclude(LoadResults.of(workspace.purges().purge(name, where, reason, live)));
      }
    }
  }
}
