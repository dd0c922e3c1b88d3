package dev.loadlock.app.cli;

import static java.util.Objects.requireNonNull;

import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.control.context.Caller;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.project.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Parses a command line, runs it, and reports any error that stops it. */
@Command(
    name = "loadlock",
    description =
        "Loads tables into a warehouse. A load that breaks its rules never reaches the table.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:done",
      "1:a run failed",
      "2:bad usage, bad configuration or a refused request; no table changed",
      "3:every failure was a check, a guard or drift, or a table that verify found to differ",
      "4:a schedule is held",
      "75:every failure may pass on retry"
    },
    footer = {
      "  loadlock demo",
      "  loadlock copy prices.csv warehouse.duckdb --table prices --unique sku",
      "  loadlock load prices --test"
    })
public final class Cli {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          InitCommand.class,
          CopyCommand.class,
          ValidateCommand.class,
          PlanCommand.class,
          LoadCommand.class,
          VerifyCommand.class,
          BacktestCommand.class,
          SqlCommand.class,
          RunsCommand.class,
          ReviewCommands.Inspect.class,
          ReviewCommands.Approve.class,
          ReviewCommands.Discard.class,
          ReviewCommands.Undo.class,
          ReviewCommands.PurgeRows.class,
          DropSlotCommand.class,
          GuardsCommand.class,
          TransformationsCommand.class,
          WorkflowsCommand.class,
          ServeCommand.class,
          McpCommand.class,
          UsersCommand.class,
          SchemaCommand.class,
          CompletionCommand.class,
          Help.class);

  @Option(
      names = {"-c", "--config"},
      paramLabel = "PATH",
      scope = ScopeType.INHERIT,
      order = 1,
      description = "The project file or its folder (default: the working directory).")
  @Nullable Path config;

  @Option(
      names = "--env",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      order = 1,
      description = "An entry of [environments] (default: LOADLOCK_ENV).")
  @Nullable String environment;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      order = 2,
      description = "Print one JSON document.")
  boolean json;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      order = 3,
      description = "Show the stack trace of a failure.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 4,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, order = 5, description = "Show the version.")
  boolean version;

  @Command(
      name = "help",
      description = "Show a command's help.",
      footer = "  loadlock help runs rerun")
  static final class Help {
    @Parameters(paramLabel = "COMMAND", description = "The command.")
    List<String> words = new ArrayList<>();
  }

  private Cli() {}

  /** Runs one command line, and returns its exit status. */
  public static int run(
      String[] arguments, Path workingFolder, Supplier<Caller> caller, Terminal terminal) {
    Cli cli = new Cli();
    CommandLine commandLine = new CommandLine(cli);
    commandsFor(arguments).forEach(command -> commandLine.addSubcommand(new CommandLine(command)));
    commandLine
        .setExpandAtFiles(false)
        .setOut(terminal.out().writer())
        .setErr(terminal.err().writer());
    // The caller is asked for last, so that it can be made meanwhile.
    Invocation invocation = new Invocation(workingFolder, caller.get(), terminal);
    ExitStatus status;
    try {
      status = cli.dispatch(commandLine.parseArgs(arguments), invocation);
    } catch (ParameterException e) {
      if (Arrays.stream(arguments)
          .takeWhile(word -> !word.equals("--"))
          .anyMatch("--json"::equals)) {
        invocation.useJson();
      }
      status = refuse(e.getCommandLine(), List.of(usageError(e)), ExitStatus.REFUSED, invocation);
    }
    invocation.finish(status);
    return status.code();
  }

  /** Picks only the named command, since parsing all takes a tenth of a small load's time. */
  private static List<Class<?>> commandsFor(String[] arguments) {
    List<String> first = Arrays.stream(arguments).limit(1).toList();
    return COMMANDS.stream()
        .filter(command -> command != Help.class && command != CompletionCommand.class)
        .filter(
            command -> first.contains(requireNonNull(command.getAnnotation(Command.class)).name()))
        .findFirst()
        .map(List::<Class<?>>of)
        .orElse(COMMANDS);
  }

  private ExitStatus dispatch(ParseResult parsed, Invocation invocation) {
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine last = path.get(path.size() - 1);
    if (version) {
      String built = Cli.class.getPackage().getImplementationVersion();
      invocation.out().line("Loadlock " + Objects.requireNonNullElse(built, "(not packaged)"));
      return ExitStatus.DONE;
    }
    if (help || last.getCommand() instanceof Help || parsed.originalArgs().isEmpty()) {
      return showHelp(helpTopic(path), invocation);
    }
    if (json) {
      invocation.useJson();
    }
    if (verbose) {
      invocation.beVerbose();
    }
    if (environment != null) {
      invocation.useEnvironment(environment);
    }
    if (config != null) {
      invocation.useProject(config);
    }
    if (!(last.getCommand() instanceof Subcommand command)) {
      throw new ParameterException(
          last, "Name a command: " + Words.oneOf(last.getSubcommands().keySet()));
    }
    try {
      return command.run(invocation);
    } catch (Refusal e) {
      return refuse(last, e.reasons(), ExitStatus.REFUSED, invocation);
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      invocation.trace(Words.stackTrace(e));
      RunFailure failure = RunFailure.of(e);
      return refuse(last, List.of(failure.getMessage()), ExitStatus.of(failure), invocation);
    }
  }

  private static ExitStatus refuse(
      CommandLine command, List<String> errors, ExitStatus status, Invocation invocation) {
    if (command.getCommand() instanceof Subcommand subcommand) {
      subcommand
          .listField()
          .ifPresent(
              name -> invocation.json().ifPresent(document -> document.field(name, List.of())));
    }
    errors.forEach(invocation::error);
    return status;
  }

  private static String usageError(ParameterException error) {
    String suggestion =
        error instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()
            ? " Did you mean " + unmatched.getSuggestions().get(0) + "?"
            : "";
    // A misplaced URL may hold a password.
    String message = String.valueOf(error.getMessage()).replaceAll("://[^'\\s]*", "://...");
    String command = error.getCommandLine().getCommandSpec().qualifiedName();
    return message + "." + suggestion + "\nFor usage and examples: " + command + " --help";
  }

  private static CommandLine helpTopic(List<CommandLine> path) {
    CommandLine last = path.get(path.size() - 1);
    if (!(last.getCommand() instanceof Help asked)) {
      return last;
    }
    CommandLine topic = path.get(0);
    for (String word : asked.words) {
      topic = topic.getSubcommands().getOrDefault(word, topic);
    }
    return topic;
  }

  private static ExitStatus showHelp(CommandLine topic, Invocation invocation) {
    Screen out = invocation.out();
    topic
        .getCommandSpec()
        .usageMessage()
        .width(out.width() == 0 ? 100 : Math.max(60, Math.min(out.width(), 100)))
        .longOptionsMaxWidth(28)
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .parameterListHeading("%n")
        .optionListHeading("%nOptions:%n")
        .commandListHeading("%nCommands:%n")
        .footerHeading("%nExamples:%n");
    topic.setSeparator(" ");
    topic.usage(
        out.writer(), out.hasColour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF);
    return ExitStatus.DONE;
  }
}
