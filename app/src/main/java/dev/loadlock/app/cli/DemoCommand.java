package dev.loadlock.app.cli;

import static java.util.stream.Collectors.joining;

import dev.loadlock.app.json.Documents;
import dev.loadlock.app.terminal.Style;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.service.LoadRequest;
import dev.loadlock.control.service.LoadResults;
import dev.loadlock.control.service.RunResult;
import dev.loadlock.control.service.Workspace;
import dev.loadlock.core.pipeline.Outcome;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.project.ProjectFiles;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description = "Write a sample project, load it, and see a cut-off export stopped.",
    footer = {"  loadlock demo", "  loadlock demo try-loadlock"})
final class DemoCommand implements Subcommand.OfRuns {
  private static final int PRICES = 2311;
  private static final int PRICES_WHEN_CUT_OFF = 794;
  private static final int ORDERS = 120;
  private static final List<String> PRODUCTS =
      List.of("Bolt", "Hinge", "Bracket", "Washer", "Spring", "Clamp", "Rivet");

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "A new or empty folder (default: loadlock-demo).")
  Path folder = Path.of("loadlock-demo");

  @Override
  public ExitStatus run(Invocation invocation) {
    invocation.useProject(folder);
    Path home = invocation.location();
    String project = Starters.template("demo.toml");
    refuseOthersFiles(home, project);
    Starters.write(home.resolve(ProjectFiles.MAIN), project);
    Starters.write(home.resolve("exports/orders/2026-03-04.jsonl"), orders());
    Path prices = home.resolve("exports/prices.csv");
    Starters.write(prices, prices(PRICES));
    LiveRuns live = new LiveRuns(invocation);
    try (Workspace workspace = invocation.open()) {
      RunParameters today = RunParameters.on(workspace.today());
      say(invocation, Style.BOLD, "1. A sample project is in " + folder + ". Its first load:\n");
      List<RunResult> runs =
          new ArrayList<>(
              workspace
                  .runs()
                  .load(new LoadRequest(List.of(), today, today.date(), 1), live)
                  .runs());
      if (runs.stream().anyMatch(run -> run.kind() != Outcome.Kind.SUCCEEDED)) {
        return live.conclude(new LoadResults(runs, List.of()));
      }
      Starters.write(prices, prices(PRICES_WHEN_CUT_OFF));
      say(
          invocation,
          Style.BOLD,
          "\n2. The next night, the price export stops after " + PRICES_WHEN_CUT_OFF + " rows:\n");
      List<RunResult> nextNight =
          workspace
              .runs()
              .load(new LoadRequest(List.of("prices"), today, today.date(), 1), live)
              .runs();
      runs.addAll(nextNight);
      if (nextNight.isEmpty() || nextNight.get(0).kind() != Outcome.Kind.BLOCKED) {
        invocation.error(
            "The cut-off export was not stopped by a guard. If you changed this demo's guards, start it in a new folder.");
        live.conclude(new LoadResults(runs, List.of()));
        return ExitStatus.FAILED;
      }
      Run blocked = nextNight.get(0).run();
      say(
          invocation,
          Style.BOLD,
          "\n3. "
              + blocked.start().table()
              + " still has its "
              + Words.count(blocked.rows().before(), "row")
              + ". Look around:\n");
      say(
          invocation,
          Style.PLAIN,
          "    loadlock sql 'select count(*) from raw.prices'\n    loadlock runs show "
              + blocked.id()
              + "\n    loadlock plan");
      invocation
          .json()
          .ifPresent(
              json ->
                  json.field("runs", runs.stream().map(run -> Documents.run(run.run())).toList()));
      return ExitStatus.DONE;
    }
  }

  /** An earlier demo may be played again; anything else in the folder is someone's work. */
  private void refuseOthersFiles(Path home, String project) {
    if (!Files.exists(home)) {
      return;
    }
    Path file = home.resolve(ProjectFiles.MAIN);
    try (Stream<Path> entries = Files.list(home)) {
      if (entries.findAny().isEmpty()
          || (Files.exists(file) && Files.readString(file).equals(project))) {
        return;
      }
    } catch (IOException e) {
      throw new Refusal("Cannot use " + folder + " as a folder: " + Words.reason(e) + ".");
    }
    throw new Refusal(folder + " already has files in it. Give demo a new or empty folder.");
  }

  private static void say(Invocation invocation, Style style, String text) {
    invocation.answer(Map::of, screen -> screen.message("", style, text));
  }

  private static String prices(int rows) {
    return IntStream.rangeClosed(1, rows)
        .mapToObj(
            i ->
                String.format(
                    Locale.ROOT,
                    "%05d,%s M%d,%d.%02d,2026-03-%02d\n",
                    i,
                    PRODUCTS.get(i % PRODUCTS.size()),
                    3 + i % 18,
                    1 + i * 37 % 90,
                    i * 53 % 100,
                    1 + i % 4))
        .collect(joining("", "SKU,Product,UnitPrice,ValidFrom\n", ""));
  }

  private static String orders() {
    return IntStream.rangeClosed(1, ORDERS)
        .mapToObj(
            i ->
                String.format(
                    Locale.ROOT,
                    "{\"orderId\": %d, \"sku\": \"%05d\", \"quantity\": %d}\n",
                    i,
                    1 + i * 97 % PRICES,
                    1 + i % 12))
        .collect(joining());
  }
}
