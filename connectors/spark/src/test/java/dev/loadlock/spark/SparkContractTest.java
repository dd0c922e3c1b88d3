package dev.loadlock.spark;

import dev.loadlock.testkit.TargetContract;
import dev.loadlock.testkit.TargetFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("thorough")
final class SparkContractTest extends TargetContract {
  @Override
  protected TargetFixture fixture(Path emptyFolder) {
    return new SparkFixture(emptyFolder);
  }
}
