package dev.loadlock.core.write;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Words;
import dev.loadlock.core.warehouse.TableKind;
import dev.loadlock.core.warehouse.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What publishing does to the stored rows. NULL parts of a key match each other. */
public sealed interface Write {
  /** Deletes every stored row, and inserts the staged ones. */
  record ReplaceTable() implements Write {}

  /** Deletes the stored rows in a range, and inserts the staged ones. */
  record ReplaceRange(CursorRange range) implements Write {
    @Override
    public Optional<CursorRange> replacedRange() {
      return Optional.of(range);
    }
  }

  /** Deletes the stored rows that share a key with a staged row, and inserts the staged ones. */
  record ReplaceKeys(List<String> key, boolean removes) implements Write {
    public ReplaceKeys(List<String> key) {
      this(key, false);
    }
  }

  /** Updates the loaded columns of stored rows that share a key, and inserts the rest. */
  record Upsert(List<String> key, boolean removes) implements Write {
    public Upsert(List<String> key) {
      this(key, false);
    }
  }

  /** Inserts the staged rows. */
  record Insert() implements Write {}

  /**
   * Deletes the stored rows whose key is staged, or all of them if it {@code truncates}, and
   * inserts the staged rows whose fate is to be written.
   *
   * @param unsent the columns for which some staged rows take a stored row's value
   */
  record ApplyChanges(List<String> key, boolean truncates, List<String> unsent) implements Write {
    public static final Column FATE =
        new Column(TableName.RESERVED_PREFIX + "_fate", ColumnType.SMALLINT);

    @Override
    public boolean deletesWhatIsNamed() {
      return true;
    }

    @Override
    public String describe(long staged) {
      return (truncates ? "a TRUNCATE and " : "") + Words.count(staged, "changed row");
    }

    /** True in the rows that lack this column's value. */
    public Column unsentFlag(String column) {
      return new Column(
          TableName.RESERVED_PREFIX + "_unsent_" + unsent.indexOf(column), ColumnType.BOOLEAN);
    }

    /** This part of the key, in the stored row that has the unsent values. */
    public Column origin(Column part) {
      return new Column(
          TableName.RESERVED_PREFIX + "_origin_" + key.indexOf(part.name()), part.type());
    }

    @Override
    public List<Column> markers(List<Column> columns) {
      List<Column> markers = new ArrayList<>(List.of(FATE));
      unsent.forEach(column -> markers.add(unsentFlag(column)));
      columns.stream()
          .filter(column -> !unsent.isEmpty() && key.contains(column.name()))
          .forEach(part -> markers.add(origin(part)));
      return markers;
    }
  }

  /** The columns that its extract and its stage have beside these, which are the table's. */
  default List<Column> markers(List<Column> columns) {
    return List.of();
  }

  /** Deletes a source system's rows, or those of them in a period, and inserts the staged ones. */
  record ReplaceSystem(String system, Optional<Period> period) implements Write {
    @Override
    public Optional<CursorRange> replacedRange() {
      return period.map(Period::range);
    }

    @Override
    public Optional<String> sourceSystem() {
      return Optional.of(system);
    }
  }

  /**
   * Pairs the staged rows with a source system's by a key that is unique and never NULL, and
   * inserts the rest.
   */
  record Reconcile(
      String system, TableKind kind, List<String> key, Matched matched, Missing missing)
      implements Write {
    @Override
    public Optional<String> sourceSystem() {
      return Optional.of(system);
    }
  }

  /** The rows whose value in a column lies in a window. */
  record Period(Column column, Window window) {
    public CursorRange range() {
      return window.in(column);
    }
  }

  /** What becomes of a stored row whose key is staged. */
  enum Matched {
    IGNORE,
    UPDATE_IF_CHANGED,
    REWRITE
  }

  /** What becomes of a stored row whose key is not staged. */
  enum Missing {
    KEEP,
    MARK
  }

  /** In a warehouse table, the only rows that it touches or counts. */
  default Optional<String> sourceSystem() {
    return Optional.empty();
  }

  /** The range or the window that it replaces, if it replaces one. */
  default Optional<CursorRange> replacedRange() {
    return Optional.empty();
  }

  /** Whether the stored rows in its scope are deleted. */
  default boolean deletes() {
    return !(this instanceof Upsert || this instanceof Insert || this instanceof Reconcile);
  }

  /** The columns on which it joins staged and stored rows, if it does. */
  default Optional<List<String>> joinKey() {
    if (this instanceof Reconcile reconcile) {
      return Optional.of(reconcile.key());
    }
    if (this instanceof ApplyChanges changes) {
      return Optional.of(changes.key());
    }
    if (this instanceof ReplaceKeys replace) {
      return Optional.of(replace.key());
    }
    return this instanceof Upsert upsert ? Optional.of(upsert.key()) : Optional.empty();
  }

  /** Whether it changes stored rows in place. */
  default boolean updates() {
    return this instanceof Upsert
        || (this instanceof Reconcile reconcile && reconcile.matched() != Matched.IGNORE);
  }

  /** Whether a stored row is lost just because the source did not return it. Guards watch these. */
  default boolean deletesWhatIsMissing() {
    return this instanceof ReplaceTable
        || this instanceof ReplaceRange
        || this instanceof ReplaceSystem
        || (this instanceof Reconcile reconcile && reconcile.missing() == Missing.MARK);
  }

  /**
   * Whether it also deletes the stored rows that its stage has found to be gone from the source.
   */
  default boolean removes() {
    return false;
  }

  /**
   * As guards see it. One that removes leaves the table with the source's rows, as a replace does.
   */
  default Write guarded() {
    return removes() ? new ReplaceTable() : this;
  }

  /** Whether its source names the rows that are to go. */
  default boolean deletesWhatIsNamed() {
    return false;
  }

  /** So many staged rows, in words: {@code 82 rows}, {@code a TRUNCATE and 3 changed rows}. */
  default String describe(long staged) {
    return Words.count(staged, "row");
  }

  /** Whether the staged rows become all that the table, or a source system in it, has. */
  default boolean takesEverything() {
    return deletesWhatIsMissing()
        && !(this instanceof ReplaceRange)
        && !(this instanceof ReplaceSystem replace && replace.period().isPresent());
  }
}
