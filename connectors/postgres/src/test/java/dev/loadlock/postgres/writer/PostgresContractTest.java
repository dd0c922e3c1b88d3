package dev.loadlock.postgres.writer;

import dev.loadlock.testkit.TargetContract;
import dev.loadlock.testkit.TargetFixture;
import java.nio.file.Path;

class PostgresContractTest extends TargetContract {
  @Override
  protected TargetFixture fixture(Path emptyFolder) {
    return PostgresFixture.create();
  }
}
