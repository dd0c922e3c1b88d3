package dev.loadlock.control.workflows;

import dev.loadlock.control.state.StateDatabase;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;

/** The slots that each workflow has begun. Only its last one can be unfinished. */
public record SlotLog(StateDatabase database) {
  public Optional<TakenSlot> last(String workflow) {
    return one(
        "select * from slots where workflow = ? and "
            + database.scope().condition()
            + " order by id desc limit 1",
        workflow);
  }

  public Optional<TakenSlot> find(long id) {
    return one("select * from slots where id = ?", id);
  }

  public TakenSlot begin(String workflow, Slot slot, String owner) {
    return database.transaction(
        session ->
            one(
                    "insert into slots (workflow, at, run_date, owner, target_keys) values (?, ?, ?, ?, ?) returning *",
                    workflow,
                    slot.at().toString(),
                    slot.date().toString(),
                    owner,
                    database.scope().whole())
                .orElseThrow());
  }

  public TakenSlot resume(TakenSlot slot, String owner) {
    return database.transaction(
        session ->
            one("update slots set owner = ? where id = ? returning *", owner, slot.id())
                .orElseThrow());
  }

  /** Gives a slot up, unless another tick has found this one dead and taken it over. */
  public void leave(TakenSlot slot, boolean finished, Optional<String> problem) {
    database.execute(
        "update slots set owner = null, finished = ?, problem = ? where id = ? and owner = ?",
        finished,
        problem.orElse(null),
        slot.id(),
        slot.owner().orElseThrow());
  }

  private Optional<TakenSlot> one(String statement, Object... values) {
    return database.read(
        session ->
            session
                .select(statement, values)
                .find(
                    row ->
                        new TakenSlot(
                            row.getLong("id"),
                            row.getString("workflow"),
                            new Slot(
                                Instant.parse(row.getString("at")),
                                LocalDate.parse(row.getString("run_date"))),
                            Optional.ofNullable(row.getString("owner")),
                            row.getBoolean("finished"),
                            Optional.ofNullable(row.getString("problem")))));
  }
}
