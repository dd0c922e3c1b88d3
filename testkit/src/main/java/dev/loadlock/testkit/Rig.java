package dev.loadlock.testkit;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.pipeline.Attempt;
import dev.loadlock.core.pipeline.LoadPlan;
import dev.loadlock.core.pipeline.Outcome;
import dev.loadlock.core.pipeline.Pipeline;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.project.Connectors;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.ProjectFiles;
import dev.loadlock.core.project.ProjectReader;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.Progress;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.CommitRecord;
import dev.loadlock.core.target.Patience;
import dev.loadlock.core.target.QueryResults;
import dev.loadlock.core.target.TableState;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The real pipeline, between a {@link MemorySource} and the table {@code raw.t} of a target. */
public final class Rig {
  private static final Patience PATIENCE = new Patience(Duration.ofSeconds(30), new Cancellation());
  private static final RunParameters ORDINARY = RunParameters.on(LocalDate.of(2026, 3, 5));

  private final TargetFixture fixture;
  private final Path folder;
  private final MemorySource source = new MemorySource();
  private final Faults faults = new Faults();
  private String settings = "";
  private String warehouse = "";
  private String lastAttempt = "";

  public Rig(TargetFixture fixture, Path folder) {
    this.fixture = fixture;
    this.folder = folder;
  }

  /** Sets the table's settings, as lines of TOML. */
  public void settings(String... lines) {
    settings = String.join("\n", lines);
  }

  /**
   * Sets what stands at the top of the project file: a time zone, dimensions, facts and
   * transformations.
   */
  public void warehouse(String... lines) {
    warehouse = String.join("\n", lines) + "\n";
  }

  TargetFixture fixture() {
    return fixture;
  }

  public MemorySource source() {
    return source;
  }

  Path folder() {
    return folder;
  }

  public Faults faults() {
    return faults;
  }

  public void execute(String sql) {
    fixture.execute(sql);
  }

  /** Writes the source's one usual file, and runs. */
  public Outcome load(String content) {
    return load("t", content);
  }

  public Outcome load(String file, String content) {
    source.put(file, content);
    return run();
  }

  public Outcome run() {
    return run(ORDINARY, new Cancellation());
  }

  public Outcome run(Gate.Mode mode) {
    return run(ORDINARY.withMode(mode, Optional.empty()), new Cancellation());
  }

  public Outcome run(Cancellation cancellation) {
    return run(ORDINARY, cancellation);
  }

  public Outcome backfill(String from, String to) {
    return run(parameters(Optional.of(from), Optional.of(to)), new Cancellation());
  }

  public Outcome fullRefresh() {
    return run(parameters(Optional.empty(), Optional.empty()), new Cancellation());
  }

  private static RunParameters parameters(Optional<String> from, Optional<String> to) {
    return new RunParameters(
        ORDINARY.date(),
        from,
        to,
        Optional.empty(),
        Optional.empty(),
        from.isEmpty(),
        Gate.Mode.ENFORCE,
        Optional.empty());
  }

  /** Runs a transformation. */
  public Outcome run(String name, RunParameters parameters) {
    return run(load(List.of(name)), parameters, new Cancellation());
  }

  private Outcome run(RunParameters parameters, Cancellation cancellation) {
    return run(load(), parameters, cancellation);
  }

  private Outcome run(Load load, RunParameters parameters, Cancellation cancellation) {
    lastAttempt = UUID.randomUUID().toString();
    return pipeline()
        .run(
            new Attempt(
                lastAttempt,
                7,
                load,
                parameters,
                load.settings().guards(),
                cancellation,
                Progress.NONE));
  }

  public LoadPlan plan() {
    return pipeline().plan(load(), table -> false, new Cancellation(), Progress.NONE);
  }

  /** What the target can prove of the last run. */
  public List<CommitRecord> commits() {
    return load().target().commits(lastAttempt, PATIENCE);
  }

  public TableState state() {
    return load().target().describe(load().table(), PATIENCE);
  }

  /** The table's columns, as {@code "id bigint"}. */
  public List<String> columns() {
    return state().columns().stream().map(column -> column.name() + " " + column.type()).toList();
  }

  /** The table's rows, sorted as text; none if there is no table. */
  public List<String> rows() {
    return rows("*", load().table());
  }

  /** The same, of some columns of any table. */
  public List<String> rows(String columns, TableName table) {
    return load().target().describe(table, PATIENCE).exists()
        ? query("select " + columns + " from " + table).stream().sorted().toList()
        : List.of();
  }

  /** The tables of the schema {@code raw}, stages included. */
  public List<String> tables() {
    return query(
        "select table_name from information_schema.tables where table_schema = 'raw' order by 1");
  }

  /** An answer's rows, spelled as a {@link MemorySource} spells them. */
  public List<String> query(String sql) {
    List<String> rows = new ArrayList<>();
    load()
        .target()
        .query(
            sql,
            PATIENCE,
            new QueryResults() {
              @Override
              public void columns(List<Column> columns) {}

              @Override
              public void row(List<@Nullable String> cells) {
                rows.add(
                    cells.stream().map(cell -> cell == null ? "" : cell).collect(joining(",")));
              }
            });
    return rows;
  }

  public Load load() {
    return load(List.of());
  }

  private Load load(List<String> names) {
    return project().selectReady(names).get(0);
  }

  private Pipeline pipeline() {
    Project project = project();
    return new Pipeline(Clock.systemUTC(), project.zone(), folder, project.secrets());
  }

  private Project project() {
    String text =
        warehouse
            + "[targets.only]\nconnection = \"only\"\n[connections.only]\n%s\n[sources.t]\nkind = \"memory\"\n%s"
                .formatted(fixture.connectionSettings(), settings);
    return ProjectReader.read(
        new ProjectFiles(folder, Map.of(ProjectFiles.MAIN, text)),
        new Connectors(List.of(source), List.of(fixture.kind(faults))),
        Map.of());
  }
}
