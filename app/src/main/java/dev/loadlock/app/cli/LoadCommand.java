package dev.loadlock.app.cli;

import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description = "Run loads: stage the rows, judge them, and publish all or nothing.",
    footer = {
      "  loadlock load",
      "  loadlock load prices --test",
      "  loadlock load prices+",
      "  loadlock load fact_sales --from-date 2026-03-01 --to-date 2026-03-31",
      "  loadlock load orders --start-cursor 2026-03-01 --end-cursor 2026-04-01",
      "  loadlock load prices --skip-guards --reason 'old products removed'"
    })
final class LoadCommand implements Subcommand.OfRuns {
  @Parameters(
      paramLabel = "NAME",
      description =
          "Loads, sources, groups, dimensions or facts (default: all). NAME+ adds what is built from it, and +NAME what it is built from.")
  List<String> names = new ArrayList<>();

  @Mixin RunFlags flags = new RunFlags();

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "How many loads run at once (default: 1, or a few of many small ones).")
  @Nullable Integer jobs;

  @Option(
      names = "--follow",
      description = "Go on applying the changes of postgres_cdc tables, until Ctrl-C.")
  boolean follow;

  @Override
  public ExitStatus run(Invocation invocation) {

    try (Workspace workspace = invocation.open()) {
      LiveRuns live = new LiveRuns(invocation);
      LoadRequest request = flags.request(names, workspace.today(), Optional.ofNullable(jobs));
      return follow
          ? live.summarise(workspace.captures().follow(request, live))
          : live.conclude(workspace.runs().load(request, live));
    }
  }
}
