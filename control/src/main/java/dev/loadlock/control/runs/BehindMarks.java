package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.ports.database.Transformation;
import dev.loadlock.project.Load;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Records for which dates each transformation must run again. Any later run ends an ordinary mark.
 * The mark of a date that was redone, or whose rows changed later, lasts until a run has covered
 * it.
 */
public record BehindMarks(StateDatabase database) {
  private static final String SUCCESSES =
      " from runs join attempts on run_id = id where lower(name) = lower(?) and target_keys = ? and status = 'succeeded' and mode <> 'test' and run_trigger not in ('undo', 'purge')";

  private record Mark(String load, String targetKey, LocalDate date, long run, boolean isRedo) {}

  /** A success of a transformation. A window's {@code days} are 0 if it has none. */
  private record Build(LocalDate date, int days, boolean catchesUp, long recency) {}

  /** Ends the marks that a transformation's success has answered. */
  public void clear(Run run, Load load) {
    RunParameters parameters = run.request().parameters();
    Build build =
        new Build(
            parameters.date(),
            parameters.synchronizeDays().orElse(0),
            parameters.catchesUp(),
            Long.MAX_VALUE);
    database.execute(
        "delete from behind where load_name = ? and target_keys = ? and (? or (run_date <= ? and (run_date >= ? or not is_redo)))",
        run.request().name(),
        run.targetKey(),
        build.days() == 0,
        build.date().toString(),
        caughtUpFrom(load, build, run.id())
            .orElse(build.date().minusDays(build.days() - 1L))
            .toString());
  }

  /** Returns the day before its window that the run before it left open, and that it loaded too. */
  private Optional<LocalDate> caughtUpFrom(Load load, Build build, long ownId) {
    if (!build.catchesUp()
        || build.days() == 0
        || !hasQuery(load, query -> query.canCatchUp(build.days()))) {
      return Optional.empty();
    }
    return builds(
            load,
            " and id <> %d and recency < %d and run_date <= '%s' order by run_date desc, recency desc limit 1"
                .formatted(ownId, build.recency(), build.date()))
        .stream()
        .filter(Build::catchesUp)
        .map(Build::date)
        .filter(open -> !open.isAfter(build.date().minusDays(build.days())))
        .findFirst();
  }

  /**
   * Marks those of the transformations that were built before this run changed their input.
   *
   * @param changedDays those of its window whose rows it changed, if that is known
   */
  public void mark(
      Run run, Load load, Optional<List<LocalDate>> changedDays, List<Load> downstream) {
    RunParameters parameters = run.request().parameters();
    if (run.request().trigger().equals(RunRequest.UNDO)) {
      markAfterUndo(run, downstream);
      return;
    }
    LocalDate date = parameters.date();
    boolean isRedo =
        run.request().publishes()
            && !parameters.catchesUp()
            && database.finds(
                "select 1" + SUCCESSES + " and id <> ? and run_date >= ? limit 1",
                run.request().name(),
                run.targetKey(),
                run.id(),
                date.toString());
    int window = parameters.synchronizeDays().orElse(1);
    boolean isWidened =
        load.settings().write().feed().filter(feed -> window > feed.synchronizeDays()).isPresent();
    List<LocalDate> days =
        changedDays.orElse(
            date.minusDays(isRedo || isWidened ? window - 1L : 0)
                .datesUntil(date.plusDays(1))
                .toList());
    for (Load reader : downstream) {
      if (database.finds(
          "select 1" + SUCCESSES + " limit 1", reader.name(), reader.schema().key())) {
        // A daily snapshot cannot be asked for a day that has passed.
        boolean isByDate = hasQuery(reader, query -> query.script().get().selectsByDate());
        days.forEach(day -> insert(reader, day, run, isByDate && (isRedo || day.isBefore(date))));
      }
    }
  }

  /** Only the runs since the first one that was undone have read rows that are gone now. */
  private void markAfterUndo(Run undo, List<Load> downstream) {
    String undone =
        " from runs join attempts on run_id = id where undone and (id = %d or exists (select 1 from notes where notes.attempt_id = attempts.attempt_id and kind = '%s' and notes.name = '%d'))"
            .formatted(
                undo.request().rerunOf().orElseThrow(), Words.keyword(Note.Kind.UNDO), undo.id());
    database.execute("delete from behind where cause_run in (select id" + undone + ")");
    for (Load load : downstream) {
      builds(load, " and not undone and recency > (select min(recency)" + undone + ")").stream()
          .flatMap(
              build ->
                  caughtUpFrom(load, build, undo.id())
                      .orElse(build.date())
                      .datesUntil(build.date().plusDays(1)))
          .distinct()
          .forEach(date -> insert(load, date, undo, true));
    }
  }

  /** A missing {@code sql_file} must not keep another load's run from being recorded. */
  private static boolean hasQuery(Load load, Predicate<Transformation> test) {
    try {
      return load.source() instanceof Transformation query && test.test(query);
    } catch (RunFailure e) {
      return false;
    }
  }

  private List<Build> builds(Load load, String conditions) {
    return database.read(
        session ->
            session
                .select(
                    "select run_date, synchronize_days, catches_up, recency"
                        + SUCCESSES
                        + conditions,
                    load.name(),
                    load.schema().key())
                .list(
                    row ->
                        new Build(
                            LocalDate.parse(row.getString(1)),
                            row.getInt(2),
                            row.getBoolean(3),
                            row.getLong(4))));
  }

  /** Returns a lookup of whether a load is behind. */
  public Function<Load, Optional<Behind>> lookup() {
    Map<String, List<Mark>> marks =
        database.read(
            session ->
                session
                    .select("select * from behind order by run_date")
                    .list(
                        row ->
                            new Mark(
                                row.getString("load_name"),
                                row.getString("target_keys"),
                                LocalDate.parse(row.getString("run_date")),
                                row.getLong("cause_run"),
                                row.getBoolean("is_redo")))
                    .stream()
                    .collect(Collectors.groupingBy(mark -> mark.targetKey() + mark.load())));
    return load ->
        Optional.ofNullable(marks.get(load.schema().key() + load.name()))
            .map(own -> behind(load, own));
  }

  private static Behind behind(Load load, List<Mark> marks) {

    List<LocalDate> dates = marks.stream().filter(Mark::isRedo).map(Mark::date).toList();
    return new Behind(
        load.name(),
        load.table().toString(),
        Subject.of(load),
        marks.stream().mapToLong(Mark::run).min().orElseThrow(),
        dates.isEmpty() ? dates : List.of(dates.get(0), dates.get(dates.size() - 1)));
  }

  private void insert(Load load, LocalDate date, Run cause, boolean isRedo) {
    database.execute(
        "insert into behind values (?, ?, ?, ?, ?, ?) on conflict (load_name, target_keys, run_date, cause) do update set is_redo = behind.is_redo or excluded.is_redo",
        load.name(),
        load.schema().key(),
        date.toString(),
        cause.request().name(),
        cause.id(),
        isRedo && hasRunWithWindow(load));
  }

  private boolean hasRunWithWindow(Load load) {
    return database.finds(
        "select 1" + SUCCESSES + " and synchronize_days is not null limit 1",
        load.name(),
        load.schema().key());
  }
}
