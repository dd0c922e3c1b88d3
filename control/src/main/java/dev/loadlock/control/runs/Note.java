package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateSession;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.Step;

/** One line of an attempt's record. */
record Note(Kind kind, String name, String message) {
  enum Kind {
    BLOCKED_BY,
    WARNING,
    STEP,
    /** The undo that it names was started to take this attempt back, and may have failed. */
    UNDO
  }

  static Note of(Step step) {
    return new Note(Kind.STEP, step.name(), step.message());
  }

  static Note ofWarning(String warning) {
    return new Note(Kind.WARNING, "", warning);
  }

  int insert(StateSession session, String attemptId) {
    return session.execute(
        "insert into notes (attempt_id, kind, name, message) values (?, ?, ?, ?)",
        attemptId,
        Words.keyword(kind),
        name,
        message);
  }
}
