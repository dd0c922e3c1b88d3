package dev.loadlock.app.faults;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Every fault of the suite, and a seeded sample that has every scenario and kind. */
class FaultsTest {
  @Nested
  final class DuckDbSample extends DuckDbFaults {
    DuckDbSample() {
      super(false);
    }
  }

  @Nested
  final class PostgresSample extends PostgresFaults {
    PostgresSample() {
      super(false);
    }
  }

  @Nested
  @Tag("thorough")
  final class DuckDb extends DuckDbFaults {
    DuckDb() {
      super(true);
    }
  }

  @Nested
  @Tag("thorough")
  final class Postgres extends PostgresFaults {
    Postgres() {
      super(true);
    }
  }
}
