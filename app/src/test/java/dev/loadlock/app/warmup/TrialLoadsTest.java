package dev.loadlock.app.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrialLoadsTest {
  @Test
  void everyRoutePublishesItsRow(@TempDir Path folder) throws IOException {
    StringWriter output = new StringWriter();
    Screen screen = new Screen(new PrintWriter(output), 0, false);

    int status = TrialLoads.runIn(folder, new Terminal(screen, screen, "loadlock"));

    assertThat(output.toString())
        .containsPattern("published +raw.from_bucket +1 row")
        .containsPattern("published +raw.from_site +1 row")
        .containsPattern("published +raw.from_api +1 row");
    assertThat(status).isZero();
  }
}
