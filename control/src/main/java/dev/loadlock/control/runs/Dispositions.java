package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.Step;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Records what becomes of attempts after they end. A step tells people of each decision. */
public record Dispositions(StateDatabase database) {
  private static final String SUPERSEDE =
      "review = case when review = 'held' then 'superseded' else review end";
  // This is spelled as the partial index is, so that only the few runs that matter are read.
  static final String IS_UNANSWERED = "status = 'failed' and not overtaken";

  public void dismiss(Run run, String actor, String reason) {
    decide(
        run.start().id(),
        "dismissed = true",
        new Step(Run.DISMISSED, "By " + actor + ": " + reason));
  }

  public void discard(Run run, String actor) {
    decide(run.start().id(), "review = 'discarded'", new Step(Run.DISCARDED, "By " + actor + "."));
  }

  public void interrupt(Run run) {
    decide(
        run.start().id(),
        "interrupted = true",
        new Step("Interrupted", "Its process ended in mid-slot. The next tick tries it again."));
  }

  /** Returns the latest approval that was started for this attempt's rows. */
  public Optional<Run> approvalOf(Run held) {
    return new RunLog(database)
            .selected(
                "select approval_id from attempts where attempt_id = ?", List.of(held.start().id()))
            .stream()
            .findFirst();
  }

  public void beginApproval(Run held, Run approval) {
    database.execute(
        "update attempts set approval_id = ? where attempt_id = ?",
        approval.id(),
        held.start().id());
  }

  /** Notes a further run that an undo takes back, so that its success marks that one too. */
  public void beginUndo(Run later, Run undo) {
    database.transaction(
        session ->
            new Note(Note.Kind.UNDO, Long.toString(undo.id()), "")
                .insert(session, later.start().id()));
  }

  /** Notes the held rows whose time is up. */
  public void expire(Instant now) {
    database.execute(
        "update attempts set review = 'expired' where review = 'held' and held_until <= ?",
        spell(now));
  }

  /** Spells a time in whole seconds, so that two of them compare as text. */
  static String spell(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  void noteRestart(Run failed) {
    database.execute(
        "update attempts set overtaken = true, " + SUPERSEDE + " where attempt_id = ?",
        failed.start().id());
  }

  /** Runs in the transaction that records this success, so no crash parts them. */
  void noteSuccess(Run run) {
    RunRequest request = run.request();
    if (!request.tellsOfItsLoad()) {
      return;
    }
    if (!request.readsSource()) {
      request.rerunOf().ifPresent(earlier -> noteDecision(earlier, run));
    }
    if (request.trigger().equals(RunRequest.UNDO)) {
      new RunLog(database)
          .selected(
              "select run_id from attempts join notes using (attempt_id) where kind = ? and notes.name = ?",
              List.of(Words.keyword(Note.Kind.UNDO), Long.toString(run.id())))
          .forEach(later -> noteDecision(later.id(), run));
    }
    boolean committed =
        !request.publishes() || run.rows().published() > 0 || run.rows().wouldRemove() > 0;
    // A group holds the rows of its other members too, and cannot be approved without any of them.
    if (committed && !request.trigger().equals(RunRequest.APPROVAL)) {
      database.execute(
          "update attempts set review = 'superseded' where review = 'held' and group_id in (select group_id from attempts held where review = 'held' and exists (select 1 from runs where id = held.run_id and lower(name) = lower(?) and target_keys = ?))",
          request.name(),
          run.targetKey());
    }
    // An undo mends nothing that failed, but it does change the table under held rows.
    // Nor does a run of a window mend that of a later date.
    database.execute(
        "update attempts set overtaken = ? and not exists (select 1 from runs where id = run_id and synchronize_days is not null and run_date > ?)"
            + (committed ? ", " + SUPERSEDE : "")
            + " where "
            + IS_UNANSWERED
            + " and exists (select 1 from runs where id = run_id and lower(name) = lower(?) and target_keys = ?)",
        request.publishes(),
        request.parameters().date().toString(),
        request.name(),
        run.targetKey());
  }

  private void noteDecision(long earlier, Run run) {
    boolean approves = run.request().publishes();
    new Verifications(database).noteRepaired(earlier, approves);
    String by = "By %s, in run %d.".formatted(run.start().actor(), run.id());
    database
        .read(
            session ->
                (approves
                        ? session.select(
                            "select attempt_id from attempts where run_id = ? and approval_id = ?",
                            earlier,
                            run.id())
                        : session.select(
                            "select attempt_id from attempts where run_id = ? order by number desc limit 1",
                            earlier))
                    .find(row -> row.getString(1)))
        .ifPresent(
            attempt ->
                decide(
                    attempt,
                    approves ? "review = 'approved'" : "undone = true",
                    new Step(approves ? Run.APPROVED : Run.UNDONE, by)));
  }

  private void decide(String attemptId, String assignment, Step step) {
    database.transaction(
        session -> {
          session.execute("update attempts set " + assignment + " where attempt_id = ?", attemptId);
          return Note.of(step).insert(session, attemptId);
        });
  }
}
