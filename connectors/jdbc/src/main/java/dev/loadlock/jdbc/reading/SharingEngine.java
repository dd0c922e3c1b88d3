package dev.loadlock.jdbc.reading;

import dev.loadlock.sql.sharing.SharedTable;

/** A database whose tables other machines can read for themselves. */
public interface SharingEngine extends JdbcEngine {
  /** Cannot fail. */
  SharedTable share(JdbcSurvey survey);
}
