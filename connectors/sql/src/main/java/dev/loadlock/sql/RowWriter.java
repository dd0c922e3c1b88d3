package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Words;
import dev.loadlock.core.warehouse.TableKind;
import dev.loadlock.core.write.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Applies a cleared commit's rows to a table, in the caller's transaction.
 *
 * @param mismatch finishes the sentence that says how the affected rows differ from the judged ones
 * @param isRemoved true of the rows, called {@code stored}, that are gone from the source
 */
public record RowWriter(
    SqlSession session,
    Conditions conditions,
    TableName table,
    List<String> loaded,
    Function<String, RunFailure> mismatch,
    Optional<Changes> changes,
    Optional<String> isRemoved) {
  public void write(Clearance clearance, String stagedRows) {
    removeScope(clearance, stagedRows);
    writeStaged(clearance, stagedRows);
  }

  /** The first half of {@link #write}: deletes the rows that the write replaces, if any. */
  public void removeScope(Clearance clearance, String stagedRows) {
    Write write = clearance.commit().write();
    if (write.deletes() || write.removes()) {
      long deleted =
          isRemoved.map(this::delete).orElse(0L)
              + (write.deletes() ? delete(conditions.inScope(write, "stored", stagedRows)) : 0);
      Measures judged = clearance.judged();
      verify(
          "removed",
          deleted,
          judged
              .delta()
              .map(delta -> delta.missing() + (write.deletes() ? delta.changed() : 0))
              .orElse(judged.scope()));
    }
  }

  private long delete(String condition) {
    return session.execute(
        "delete from %s as stored where %s".formatted(session.dialect().table(table), condition));
  }

  /** The second half of {@link #write}: inserts or merges the staged rows. */
  public void writeStaged(Clearance clearance, String stagedRows) {
    if (changes.isPresent()) {
      changes.get().apply(this, stagedRows, clearance.judged());
      return;
    }
    String name = session.dialect().table(table);
    String columns = Conditions.list(loaded);
    if (clearance.commit().write() instanceof Write.ApplyChanges) {
      Measures.Delta delta = clearance.judged().delta().orElseThrow();
      verify(
          "written",
          session.execute(
              "%s select %s from %s staged"
                  .formatted(
                      session.dialect().insertInto(name, columns),
                      columns,
                      AppliedChanges.written(stagedRows))),
          delta.added() + delta.changed());
      return;
    }
    if (clearance.commit().write() instanceof Write.Upsert upsert) {
      merge(clearance, upsert.key(), stagedRows, name, loaded);
    } else {
      verify(
          "written", session.execute(insert(clearance, stagedRows)), clearance.judged().staged());
    }
  }

  private String insert(Clearance clearance, String stagedRows) {
    String columns = Conditions.list(loaded);
    Optional<String> system = clearance.commit().write().sourceSystem();
    return "%s select %s from %s staged"
        .formatted(
            session
                .dialect()
                .insertInto(
                    session.dialect().table(table),
                    columns + system.map(any -> ", " + TableKind.SOURCE_SYSTEM.name()).orElse("")),
            columns + system.map(own -> ", " + Quote.literal(own)).orElse(""),
            stagedRows);
  }

  /**
   * Updates the stored rows that have a staged key, and inserts the other staged rows.
   *
   * @param storedRows has at least the stored rows with those keys
   * @param assigned at least the columns in which one of them changes
   */
  public void merge(
      Clearance clearance,
      List<String> key,
      String stagedRows,
      String storedRows,
      List<String> assigned) {
    completeMerge(
        clearance, key, stagedRows, storedRows, update(key, stagedRows, assigned, "true"));
  }

  /** The second half of {@link #merge}, once so many rows are updated. */
  public void completeMerge(
      Clearance clearance, List<String> key, String stagedRows, String storedRows, long updated) {
    long written =
        updated
            + session.execute(
                "%s where not exists (select 1 from %s stored where %s)"
                    .formatted(
                        insert(clearance, stagedRows),
                        conditions.partners(session, storedRows, stagedRows, key),
                        conditions.sameKey("staged", "stored", key)));
    if (written > clearance.judged().staged()) {
      throw repeatsIn(table);
    }
    verify("written", written, clearance.judged().staged());
  }

  /** Returns the failure of a merge into a table that holds a key twice. */
  public static RunFailure repeatsIn(TableName table) {
    return new RunFailure(
        table
            + " holds a unique_key more than once, so merge cannot tell which row to update. Remove the repeats, or load everything again with --full-refresh.");
  }

  /** Fails the commit unless it affects the rows that were judged. */
  public void verify(String action, long affected, long judged) {
    if (affected != judged) {
      throw mismatch.apply(
          "Publishing would have %s %s of %s, but %s were judged"
              .formatted(action, Words.count(affected, "row"), table, Words.number(judged)));
    }
  }

  /**
   * The first half of {@link #merge}. Returns how many stored rows have a staged key.
   *
   * @param mayMatch true of at least those rows, which are called {@code stored}
   */
  public long update(List<String> key, String stagedRows, List<String> assigned, String mayMatch) {
    String name = session.dialect().table(table);
    String sameKey = conditions.sameKey("staged", "stored", key) + " and " + mayMatch;
    String assignments =
        assigned.stream()
            .filter(column -> !key.contains(column))
            .map(Quote::identifier)
            .map(column -> column + " = staged." + column)
            .collect(joining(", "));
    return assignments.isEmpty()
        ? session.number(
            "select count(*) from %s stored join %s staged on %s"
                .formatted(name, stagedRows, sameKey))
        : session.execute(
            "update %s as stored set %s from %s staged where %s"
                .formatted(name, assignments, stagedRows, sameKey));
  }
}
