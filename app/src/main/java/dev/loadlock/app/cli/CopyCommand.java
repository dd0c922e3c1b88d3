package dev.loadlock.app.cli;

import static java.util.Objects.requireNonNull;

import dev.loadlock.control.adhoc.CopyAddress;
import dev.loadlock.control.adhoc.CopyDatabase;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.core.table.ColumnNames;
import dev.loadlock.ports.connector.UrlScheme;
import dev.loadlock.ports.source.SourceTable;
import dev.loadlock.ports.targets.TargetKind;
import dev.loadlock.project.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "copy",
    description = "Make one guarded load, without a project file.",
    modelTransformer = CopyFlag.AddAll.class,
    footer = {
      "  loadlock copy prices.csv warehouse.duckdb --table prices --unique sku",
      "  loadlock copy 'in/*.jsonl' w.duckdb --table events --write-strategy append",
      "  loadlock copy x.csv w.duckdb --table x --csv 'delimiter=;' --columns zip=text",
      "  loadlock copy postgres://reader@localhost/app w.duckdb --table public.orders"
    })
final class CopyCommand implements Subcommand.OfRuns {
  @Parameters(
      index = "0",
      paramLabel = "SRC",
      description =
          "A file, a folder, a quoted glob, a .duckdb or .sqlite file, or an https://, s3://, sftp://, postgres://, mysql:// or jdbc: URL.")
  String source = "";

  @Parameters(
      index = "1",
      paramLabel = "DST",
      description = "A .duckdb file, or a postgres:// URL.")
  String destination = "";

  @Option(
      names = "--table",
      required = true,
      paramLabel = "NAME",
      description =
          "The table to load: NAME in the schema raw, or SCHEMA.NAME. From a database, and without --source-table, the table to read; it lands in raw.")
  String table = "";

  @Option(
      names = "--source-table",
      paramLabel = "NAME",
      description = "The table to read, where it has another name.")
  @Nullable String sourceTable;

  @Option(names = "--driver", paramLabel = "JAR", description = "The driver of a jdbc: URL.")
  @Nullable String driver;

  @Mixin RunFlags flags = new RunFlags();

  @Spec CommandSpec spec = CommandSpec.create();

  @Override
  public ExitStatus run(Invocation invocation) {
    Path location = invocation.location();
    Path folder = Files.isRegularFile(location) ? requireNonNull(location.getParent()) : location;
    // The settings are read from the state's folder, and the paths were meant from here.
    UnaryOperator<String> path =
        given ->
            folder.equals(invocation.workingFolder())
                ? given
                : invocation.workingFolder().resolve(given).toString();
    Map<String, String> environment = new HashMap<>(invocation.caller().environment());
    List<UrlScheme> schemes = invocation.caller().connectors().schemes();
    Optional<CopyAddress> address = CopyAddress.parse(source, schemes);
    Optional<CopyDatabase> connection =
        address.isPresent()
            ? Optional.empty()
            : CopyDatabase.parse("SRC", source, path, environment, schemes);
    Optional<CopyDatabase> from =
        connection
            .filter(found -> !found.holdsFiles(schemes))
            .map(found -> driver == null ? found : found.with("driver", path.apply(driver)));
    List<String> targets =
        invocation.caller().connectors().targets().stream().map(TargetKind::name).toList();
    CopyDatabase into =
        CopyDatabase.parse("DST", destination, path, environment, schemes)
            .filter(found -> !found.holdsFiles(schemes) && targets.contains(found.kind()))
            .orElseThrow(
                () ->
                    new Refusal(
                        "DST must be a path that ends in .duckdb, or a duckdb:// or postgres:// URL."));
    if (from.isEmpty() && (sourceTable != null || driver != null)) {
      throw new Refusal("--source-table and --driver go only with a database as SRC.");
    }
    connection.ifPresent(found -> environment.putAll(found.secrets()));
    address.ifPresent(found -> environment.putAll(found.secrets()));
    environment.putAll(into.secrets());

    CopySettings settings =
        from.map(found -> CopySettings.ofTable(found, sourceTable == null ? table : sourceTable))
            .or(() -> connection.map(found -> CopySettings.ofObjects(found, found.pathIn(source))))
            .or(() -> address.map(found -> CopySettings.ofFiles(found.path())))
            .orElseGet(() -> CopySettings.ofFiles(path.apply(source)));
    boolean namesTheSource = from.isPresent() && sourceTable == null;
    settings.into(
        into, namesTheSource ? ColumnNames.snakeCase(SourceTable.parse(table).name()) : table);
    settings.addFlags(GuardFlags.changes(spec), spec);
    try (Workspace workspace =
        Workspace.openForCopy(folder, invocation.caller().withEnvironment(environment))) {
      LiveRuns live = new LiveRuns(invocation);
      return live.conclude(
          workspace
              .runs()
              .copy(
                  settings.toToml(),
                  flags.request(List.of(), workspace.today(), Optional.empty()),
                  live));
    } catch (Refusal e) {
      throw Refusal.ofEach(e.reasons(new CopyTerms()));
    }
  }
}
