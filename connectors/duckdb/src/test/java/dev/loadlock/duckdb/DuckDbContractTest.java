package dev.loadlock.duckdb;

import dev.loadlock.testkit.TargetContract;
import dev.loadlock.testkit.TargetFixture;
import java.nio.file.Path;

class DuckDbContractTest extends TargetContract {
  @Override
  protected TargetFixture fixture(Path emptyFolder) {
    return new DuckDbFixture(emptyFolder.resolve("warehouse.duckdb"));
  }
}
