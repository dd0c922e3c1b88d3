package dev.loadlock.folders;

import dev.loadlock.testkit.TargetContract;
import dev.loadlock.testkit.TargetFixture;
import java.nio.file.Path;

class LocalContractTest extends TargetContract {
  @Override
  protected TargetFixture fixture(Path emptyFolder) {
    return new LocalFixture(emptyFolder.resolve("lake"));
  }
}
