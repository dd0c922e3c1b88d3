package dev.loadlock.app.cli;

import dev.loadlock.app.json.Documents;
import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Style;
import dev.loadlock.app.terminal.Table;
import dev.loadlock.app.terminal.Table.Cell;
import dev.loadlock.control.guards.HistoryEntry;
import dev.loadlock.control.service.LoadGuards;
import dev.loadlock.control.service.Workspace;
import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.text.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "guards",
    description = "Show and change the safety guards, and read their history.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      GuardsCommand.Show.class,
      GuardsCommand.Change.class,
      GuardsCommand.Reset.class,
      GuardsCommand.History.class
    },
    footer = {
      "  loadlock guards show prices",
      "  loadlock guards set prices stock --delete-ratio 20%%"
    })
final class GuardsCommand {
  @Command(
      name = "show",
      description = "Show a load's guards, and where each value comes from.",
      footer = "  loadlock guards show prices")
  static final class Show implements Subcommand {
    @Parameters(paramLabel = "NAME", description = "A load.")
    String name = "";

    @Override
    public ExitStatus run(Invocation invocation) {
      try (Workspace workspace = invocation.open()) {
        return answer(invocation, List.of(workspace.guards().show(name)));
      }
    }
  }

  @Command(
      name = "set",
      description = "Override guards, until the project file's own value changes.",
      footer = {
        "  loadlock guards set prices --delete-ratio 70%%",
        "  loadlock guards set prices stock --empty-source off"
      })
  static final class Change implements Subcommand {
    @Parameters(
        arity = "1..*",
        paramLabel = "NAME",
        description = "Loads or sources. All of them change, or none.")
    List<String> names = new ArrayList<>();

    @Mixin GuardFlags flags = new GuardFlags();

    @Override
    public ExitStatus run(Invocation invocation) {
      if (flags.changes().isEmpty()) {
        throw new Refusal(
            "Say what to change, with a flag such as --empty-source or --delete-ratio.");
      }
      try (Workspace workspace = invocation.open()) {
        return answer(invocation, workspace.guards().set(names, flags.changes()));
      }
    }
  }

  @Command(
      name = "reset",
      description = "Drop overrides, so that the project file decides again.",
      footer = "  loadlock guards reset prices")
  static final class Reset implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "NAME", description = "Loads or sources.")
    List<String> names = new ArrayList<>();

    @Override
    public ExitStatus run(Invocation invocation) {
      try (Workspace workspace = invocation.open()) {
        return answer(invocation, workspace.guards().reset(names));
      }
    }
  }

  @Command(
      name = "history",
      description = "List changes and skips of a load's guards, newest first.",
      footer = "  loadlock guards history prices")
  static final class History implements Subcommand {
    @Parameters(paramLabel = "NAME", description = "A load.")
    String name = "";

    @Override
    public ExitStatus run(Invocation invocation) {
      try (Workspace workspace = invocation.open()) {
        List<HistoryEntry> entries = workspace.guards().history(name);
        invocation.answer(
            () -> Documents.history(entries), screen -> print(screen, entries, workspace.zone()));
        return ExitStatus.DONE;
      }
    }

    private void print(Screen screen, List<HistoryEntry> entries, ZoneId zone) {
      if (entries.isEmpty()) {
        screen.message(
            "", Style.PLAIN, "The guards of " + name + " have never been changed or skipped.");
        return;
      }
      Table table = new Table(screen, "");
      table.add(Stream.of("When", "Who", "What", "Summary").map(Cell::heading).toList());
      for (HistoryEntry entry : entries) {
        table.add(
            Cell.of(RunViews.time(entry.at(), zone)),
            Cell.of(entry.actor()),
            Cell.of(
                Words.keyword(entry.kind()),
                entry.kind() == HistoryEntry.Kind.SKIPPED ? Style.CAUTION : Style.PLAIN),
            Cell.of(entry.summary()));
      }
      table.print();
    }
  }

  /** A line for each guard, under the labels of {@code table}. */
  static void describe(LoadGuards load, Table table, Function<Guard, String> remark) {
    if (load.inForce().isEmpty()) {
      table.addFact(
          "Guards",
          "none, since " + load.strategy() + " removes no row just because it is missing");
      return;
    }
    for (Guard guard : Guard.values()) {
      String origin =
          switch (load.inForce().get().originOf(guard)) {
            case DEFAULT -> "the default";
            case FILE -> "from the project file";
            case OVERRIDE -> "an override, from guards set";
          };
      table.addFact(
          guard.title(),
          load.inForce().get().guards().of(guard) + ", " + origin + remark.apply(guard));
    }
  }

  private static ExitStatus answer(Invocation invocation, List<LoadGuards> loads) {
    invocation.answer(
        () -> Documents.guardsOfAll(loads),
        screen -> {
          for (LoadGuards load : loads) {
            screen.message("", Style.BOLD, load.load());
            Table table = new Table(screen, "  ");
            describe(load, table, guard -> "");
            table.print();
          }
        });
    return ExitStatus.DONE;
  }
}
