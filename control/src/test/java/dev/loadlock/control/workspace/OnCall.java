package dev.loadlock.control.workspace;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.context.Caller;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.scheduling.WorkflowService;
import dev.loadlock.control.users.Grant;
import dev.loadlock.control.users.Identity;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.duckdb.DuckDbTargetKind;
import dev.loadlock.files.FilesSourceKind;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Connectors;
import dev.loadlock.s3.S3Kind;
import dev.loadlock.testkit.SampleFiles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** A project with the files source {@code t}, whose services run on a clock that tests move. */
public abstract class OnCall {
  @TempDir public Path folder;
  public Instant now = Instant.parse("2026-03-05T03:00:00Z");

  public void project(String... settings) {
    SampleFiles.write(
        folder.resolve("loadlock.toml"),
        "[sources.t]\nkind = 'files'\npath = 't.csv'\n" + String.join("\n", settings));
  }

  /** The skus from {@code first} to {@code last}. */
  public void export(int first, int last) {
    SampleFiles.write(
        folder.resolve("t.csv"),
        IntStream.rangeClosed(first, last)
            .mapToObj(sku -> sku + ",v" + sku + "\n")
            .collect(joining("", "sku,v\n", "")));
  }

  /** Each use is a second later, in a workspace of its own, as each command has. */
  public <T> T as(Identity person, Function<Workspace, T> work) {
    now = now.plusSeconds(1);
    Clock clock = Clock.fixed(now, ZoneOffset.UTC);
    Connectors connectors =
        new Connectors(
            List.of(new FilesSourceKind(clock, new S3Kind())),
            List.of(),
            List.of(),
            List.of(new DuckDbTargetKind()),
            List.of(),
            schedule -> true);
    try (Workspace workspace =
        Workspace.open(
            folder,
            new Caller(
                Identity.atCommandLine("etl"),
                connectors,
                section -> Optional.empty(),
                Map.of(),
                clock,
                () -> UUID.randomUUID().toString(),
                new Cancellation()))) {
      return work.apply(workspace.as(person));
    }
  }

  public <T> T with(Function<Workspace, T> work) {
    return as(Identity.atCommandLine("etl"), work);
  }

  public List<RunResult> loadAll(String... names) {
    return with(
        workspace ->
            workspace
                .runs()
                .load(
                    new LoadRequest(
                        List.of(names), RunParameters.on(workspace.today()), workspace.today(), 1),
                    RunListener.NONE)
                .runs());
  }

  public Run load(int first, int last) {
    export(first, last);
    return loadAll("t").get(0).run();
  }

  public Run restart(long id, int first, int last) {
    export(first, last);
    return with(workspace -> workspace.runs().restart(id, RunListener.NONE)).run();
  }

  public Run approve(long id, int attempt) {
    return with(workspace ->
            workspace
                .reviews()
                .approve(new InspectedRows(id, Optional.of(attempt)), "expected", RunListener.NONE))
        .run();
  }

  public Run undo(long id) {
    return with(workspace -> workspace.undos().undo(id, Optional.empty(), RunListener.NONE)).run();
  }

  public Run show(long id) {
    return with(workspace -> workspace.runs().show(id));
  }

  public WorkflowService.Tick tick() {
    return with(workspace -> workspace.workflows().tick(now, RunListener.NONE));
  }

  public long rowsWhere(String condition) {
    return with(workspace -> workspace.purges().countToPurge("t", condition));
  }

  public Optional<Long> needsAttention() {
    return with(workspace -> workspace.overview().load("t").unresolved().map(Run::id));
  }

  public Identity user(String name, String grants) {
    return with(
        workspace ->
            workspace
                .users()
                .add(name, Grant.parseAll(List.of(grants)), Optional.of("correct horse"))
                .identity());
  }

  public static List<String> commands(Run run) {
    return run.problem().orElseThrow().remedies().stream()
        .map(remedy -> remedy.command().toString())
        .toList();
  }
}
