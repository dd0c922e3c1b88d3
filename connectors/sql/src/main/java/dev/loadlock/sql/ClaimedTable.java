package dev.loadlock.sql;

import static java.util.Objects.requireNonNull;

import dev.loadlock.core.checkpoint.Checkpoint;
import dev.loadlock.core.checkpoint.StoredCursor;
import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.history.RunHistory;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.write.Slice;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.targets.TableSize;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table that one loader holds, with its state as of that loader's last commit. */
public final class ClaimedTable {
  private final TableName table;
  private final TableName ledgerName;
  private TableState state;
  private long countedRows;
  private long countedGeneration = -1;
  private Optional<PendingWrites> group = Optional.empty();

  /** {@code ledgerName} is the same for all the spellings that the engine takes for this table. */
  public ClaimedTable(TableName table, TableName ledgerName, TableState state) {
    this.table = table;
    this.ledgerName = ledgerName;
    this.state = state;
  }

  public TableName table() {
    return table;
  }

  TableName ledgerName() {
    return ledgerName;
  }

  public TableState state() {
    return state;
  }

  /**
   * Commits the ledger's entries and whatever {@code rows} writes, in the transaction that {@code
   * begin} opens.
   */
  void commit(SqlSession session, Commit commit, TableShape shape, Runnable begin, Runnable rows) {
    TableState after = state.after(commit, shape);
    session.commitAfter(
        () -> {
          begin.run();
          new Ledger(session).record(ledgerName, commit, state, after);
          rows.run();
        });
    state = after;
  }

  /** Notes a commit that was made elsewhere than in this database. */
  public void advanceTo(TableState committed) {
    state = committed;
  }

  /** What a commit that publishes no stage leaves behind. */
  record Amendment(CommitRecord record, TableShape shape, Checkpoint checkpoint) {}

  /** Commits what {@code work} writes, with a commit record that guards and undo pass over. */
  CommitRecord amend(SqlSession session, Supplier<Amendment> work) {
    AtomicReference<@Nullable Amendment> made = new AtomicReference<>();
    session.inTransaction(
        () -> {
          Amendment amendment = work.get();
          Commit commit = commitOf(amendment);
          new Ledger(session)
              .record(ledgerName, commit, state, state.after(commit, amendment.shape()));
          made.set(amendment);
        });
    Amendment amendment = requireNonNull(made.get());
    state = state.after(commitOf(amendment), amendment.shape());
    return amendment.record();
  }

  /** Commits another cursor for the same rows. */
  public void moveCursor(SqlSession session, StoredCursor cursor, CommitRecord record) {
    amend(
        session,
        () ->
            new Amendment(
                record,
                new TableShape(state.columns(), List.of(), state.origins()),
                state.checkpoint().withCursor(Optional.of(cursor))));
  }

  private Commit commitOf(Amendment amendment) {
    return new Commit(
        amendment.record(),
        state.generation(),
        new Write.Insert(),
        Slice.ALL,
        amendment.checkpoint());
  }

  /** Returns the rows of a table that exists, as they will be once it has these columns. */
  String rowsAs(Workbench bench, List<Column> columns) {
    Dialect dialect = bench.session().dialect();
    List<Column> stored = state.columns();
    if (stored.equals(columns)) {
      return dialect.table(table);
    }
    List<String> selection = new ArrayList<>();
    for (Column column : columns) {
      String name = Quote.identifier(column.name());
      Optional<Column> old = state.column(column.name());
      if (old.isEmpty()) {
        selection.add("cast(null as %s) as %s".formatted(dialect.type(column.type()), name));
      } else {
        selection.add(
            stored.contains(column)
                ? name
                : bench.converted(name, old.get().type(), column.type()) + " as " + name);
      }
    }
    return "(select " + String.join(", ", selection) + " from " + dialect.table(table) + ")";
  }

  public TableSize count(SqlSession session) {
    countedRows = state.exists() ? session.count(session.dialect().table(table)) : 0;
    countedGeneration = state.generation();
    return TableSize.of(countedRows);
  }

  /** Counts the rows, unless this loader has done so since its last commit. */
  public long countOnce(SqlSession session) {
    return countedGeneration == state.generation() ? countedRows : count(session).rows();
  }

  public RunHistory past(SqlSession session, Optional<String> sourceSystem, LocalDate date) {
    return new CommitLog(session).past(ledgerName, sourceSystem, date);
  }

  /** Returns what the other tables of its group wait for, if it was claimed in one. */
  public Optional<PendingWrites> group() {
    return group;
  }

  void join(PendingWrites others) {
    group = Optional.of(others);
  }
}
