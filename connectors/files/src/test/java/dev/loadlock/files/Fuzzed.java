package dev.loadlock.files;

import dev.loadlock.duckdb.DuckDbEngine;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Stages all of a test's inputs in one engine, since opening it takes longer than they do. */
abstract class Fuzzed extends InProject {
  private Connection engine;

  @BeforeEach
  void openEngine() throws SQLException {
    engine = DuckDbEngine.inMemory(project.scratch);
    project.stageIn(engine);
  }

  @AfterEach
  void closeEngine() throws SQLException {
    engine.close();
  }
}
