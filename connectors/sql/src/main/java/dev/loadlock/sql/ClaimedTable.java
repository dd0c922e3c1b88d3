package dev.loadlock.sql;

import dev.loadlock.core.gate.Past;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.target.Commit;
import dev.loadlock.core.target.TableState;
import java.time.LocalDate;
import java.util.Optional;

/** A table that one loader holds, with its state as of that loader's last commit. */
public final class ClaimedTable {
  private final TableName table;
  private final TableName ledgerName;
  private TableState state;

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

  public Past past(SqlSession session, Optional<String> sourceSystem, LocalDate date) {
    return new CommitLog(session).past(ledgerName, sourceSystem, date);
  }
}
