package dev.loadlock.app.cli;

import static java.util.Objects.requireNonNull;

import dev.loadlock.control.service.Workspace;
import dev.loadlock.core.project.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "copy",
    description = "Make one guarded load, without a project file.",
    modelTransformer = CopySettings.AddFlags.class,
    footer = {
      "  loadlock copy prices.csv warehouse.duckdb --table prices --unique sku",
      "  loadlock copy 'in/*.jsonl' w.duckdb --table events --write-strategy append",
      "  loadlock copy x.csv w.duckdb --table x --csv 'delimiter=;' --columns zip=text"
    })
final class CopyCommand implements Subcommand.OfRuns {
  private static final Pattern URL = Pattern.compile("[a-zA-Z][\\w+:]+://.*", Pattern.DOTALL);

  @Parameters(index = "0", paramLabel = "SRC", description = "A file, a folder or a quoted glob.")
  String source = "";

  @Parameters(index = "1", paramLabel = "DST", description = "A .duckdb file, or a duckdb:// URL.")
  String destination = "";

  @Option(
      names = "--table",
      required = true,
      paramLabel = "NAME",
      description = "The table: NAME in the schema raw, or SCHEMA.NAME.")
  String table = "";

  @Mixin GuardFlags guards = new GuardFlags();

  @Mixin RunFlags flags = new RunFlags();

  @Spec CommandSpec spec = CommandSpec.create();

  @Override
  public ExitStatus run(Invocation invocation) {
    if (URL.matcher(source).matches()) {
      throw new Refusal("SRC must be a file, a folder or a glob on this machine.");
    }
    String database = destination.replaceFirst("^duckdb://", "");
    if (URL.matcher(database).matches()
        || !(destination.startsWith("duckdb://") || database.endsWith(".duckdb"))) {
      throw new Refusal("DST must be a path that ends in .duckdb, or a duckdb:// URL.");
    }
    Path location = invocation.location();
    Path folder = Files.isRegularFile(location) ? requireNonNull(location.getParent()) : location;
    // The settings are read from the state's folder, and the paths were meant from here.
    UnaryOperator<String> path =
        given ->
            folder.equals(invocation.workingFolder())
                ? given
                : invocation.workingFolder().resolve(given).toString();
    String settings =
        CopySettings.toToml(
            path.apply(source), path.apply(database), table, guards.changes(), spec);
    try (Workspace workspace = Workspace.openForCopy(folder, invocation.caller())) {
      LiveRuns live = new LiveRuns(invocation);
      return live.conclude(
          workspace.runs().copy(settings, flags.request(List.of(), workspace.today(), 1), live));
    } catch (Refusal e) {
      throw new Refusal(e.reasons().stream().map(CopySettings::inFlagTerms).toList());
    }
  }
}
