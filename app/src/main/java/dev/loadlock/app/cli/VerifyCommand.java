package dev.loadlock.app.cli;

import dev.loadlock.app.json.VerifyDocuments;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Compare lake tables with their sources. Exits 3 if one differs.",
    footer = {
      "  loadlock verify",
      "  loadlock verify orders",
      "  loadlock verify orders --repair",
    })
final class VerifyCommand implements Subcommand.OfRuns {
  @Parameters(paramLabel = "NAME", description = "Lake tables or sources (default: all).")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--repair",
      description = "Publish the difference, as a run with checks, guards and undo.")
  boolean repair;

  @Option(
      names = "--skip-guards",
      description = "Skip the safety guards for this repair. Checks still apply.")
  boolean skipGuards;

  @Option(names = "--accept-drift", description = "Publish this repair whatever drift finds.")
  boolean acceptDrift;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why, for the run log and the guard history.")
  @Nullable String reason;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "How many tables are compared at once (default: 1).")
  int jobs = 1;

  @Override
  public ExitStatus run(Invocation invocation) {
    try (Workspace workspace = invocation.open()) {
      LiveRuns live = new LiveRuns(invocation);
      RunFlags flags = new RunFlags();
      flags.skipGuards = skipGuards;
      flags.acceptDrift = acceptDrift;
      flags.reason = reason;
      LoadResults results =
          workspace
              .runs()
              .load(
                  flags.request(names, workspace.today(), Optional.of(jobs)).verifying(repair),
                  live);
      invocation
          .json()
          .ifPresent(json -> VerifyDocuments.loads(results.runs()).forEach(json::field));
      return live.conclude(results);
    }
  }
}
