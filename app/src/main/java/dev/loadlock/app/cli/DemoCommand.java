package dev.loadlock.app.cli;

import dev.loadlock.app.json.Documents;
import dev.loadlock.app.terminal.Style;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.review.Inspection;
import dev.loadlock.control.review.ReviewService;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RunOutcome;
import dev.loadlock.pipeline.RunParameters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description =
        "Load a sample project, then stop a cut-off export and prices that arrive in cents.",
    footer = {"  loadlock demo", "  loadlock demo try-loadlock"})
final class DemoCommand implements Subcommand.OfRuns {

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "A new or empty folder (default: loadlock-demo).")
  Path folder = Path.of("loadlock-demo");

  @Override
  public ExitStatus run(Invocation invocation) {
    invocation.useProject(folder);
    SampleShop shop = new SampleShop(invocation.location());
    shop.write(folder);
    LiveRuns live = new LiveRuns(invocation);
    try (Workspace workspace = invocation.open()) {
      RunParameters today = RunParameters.on(SampleShop.LAST_DAY);
      say(
          invocation,
          Style.BOLD,
          "1. A sample shop is in "
              + folder
              + ". Its exports are loaded, then a dimension and a fact:\n");
      List<RunResult> runs =
          new ArrayList<>(
              workspace
                  .runs()
                  .load(new LoadRequest(List.of(), today, today.date(), 1), live)
                  .runs());
      if (runs.stream().anyMatch(run -> run.kind() != RunOutcome.Kind.SUCCEEDED)) {
        return live.conclude(new LoadResults(runs, List.of()));
      }
      shop.cutOffPrices();
      say(
          invocation,
          Style.BOLD,
          "\n2. The next night, the price export stops after "
              + SampleShop.PRICES_WHEN_CUT_OFF
              + " rows:\n");
      List<RunResult> nextNight = loadPrices(workspace, live);
      runs.addAll(nextNight);
      if (nextNight.isEmpty() || nextNight.get(0).kind() != RunOutcome.Kind.BLOCKED) {
        return notStopped(invocation, live, runs, "The cut-off export was not stopped by a guard.");
      }
      Run blocked = nextNight.get(0).run();
      runs.addAll(review(invocation, workspace, blocked, live));
      if (runs.get(runs.size() - 1).kind() != RunOutcome.Kind.SUCCEEDED) {
        return live.conclude(new LoadResults(runs, List.of()));
      }
      say(
          invocation,
          Style.BOLD,
          "\n6. "
              + blocked.start().table()
              + " has its "
              + Words.count(blocked.rows().before(), "row")
              + " again. Two good nights follow. On the third, every row is there, but the prices are in cents:\n");
      shop.restorePrices();
      runs.addAll(loadPrices(workspace, live));
      runs.addAll(loadPrices(workspace, live));
      shop.putPricesInCents();
      runs.addAll(loadPrices(workspace, live));
      if (runs.get(runs.size() - 1).kind() != RunOutcome.Kind.BLOCKED) {
        return notStopped(invocation, live, runs, "The prices in cents were not stopped by drift.");
      }
      say(
          invocation,
          Style.BOLD,
          "\n7. No setting asked for that. The export is still in cents, so try it yourself:\n");
      say(
          invocation,
          Style.PLAIN,
          "    loadlock inspect "
              + runs.get(runs.size() - 1).run().id()
              + "\n    loadlock plan prices\n    loadlock sql 'select max(unit_price) from raw.prices'");
      invocation.answer(Map::of, screen -> DemoConsole.invite(workspace, screen));
      invocation
          .json()
          .ifPresent(
              json ->
                  json.field("runs", runs.stream().map(run -> Documents.run(run.run())).toList()));
      return ExitStatus.DONE;
    }
  }

  private static List<RunResult> loadPrices(Workspace workspace, LiveRuns live) {
    return workspace
        .runs()
        .load(
            new LoadRequest(
                List.of("prices"), RunParameters.on(SampleShop.LAST_DAY), SampleShop.LAST_DAY, 1),
            live)
        .runs();
  }

  private static ExitStatus notStopped(
      Invocation invocation, LiveRuns live, List<RunResult> runs, String what) {
    invocation.error(
        what
            + " If you changed this demo's guards or approved its runs, start it in a new folder.");
    live.conclude(new LoadResults(runs, List.of()));
    return ExitStatus.FAILED;
  }

  private static List<RunResult> review(
      Invocation invocation, Workspace workspace, Run blocked, LiveRuns live) {
    say(
        invocation,
        Style.BOLD,
        "\n3. The table is intact, and the rows are held. `inspect "
            + blocked.id()
            + "` shows what they would do:\n");
    Inspection inspection = workspace.reviews().inspect(blocked.id(), ReviewService.USUAL_SAMPLES);
    invocation.answer(
        Map::of,
        screen ->
            new InspectionView(screen, inspection, workspace.zone(), Optional.empty())
                .printFindings());
    say(
        invocation,
        Style.BOLD,
        "\n4. Someone takes the drop for real, and runs `approve " + blocked.id() + "`:\n");
    RunResult approval =
        workspace
            .reviews()
            .approve(
                new InspectedRows(blocked.id(), Optional.of(blocked.attempt())),
                "old products removed",
                live);
    if (approval.kind() != RunOutcome.Kind.SUCCEEDED) {
      return List.of(approval);
    }
    say(
        invocation,
        Style.BOLD,
        "\n5. That was a mistake. `undo " + approval.run().id() + "` takes it back:\n");
    return List.of(
        approval,
        workspace.undos().undo(approval.run().id(), Optional.of("the export was cut off"), live));
  }

  private static void say(Invocation invocation, Style style, String text) {
    invocation.answer(Map::of, screen -> screen.message("", style, text));
  }
}
