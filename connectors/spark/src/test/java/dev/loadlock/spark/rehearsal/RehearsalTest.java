package dev.loadlock.spark.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Spark's client in a JVM of its own. The build goes on if this fails, so only a test can tell. */
class RehearsalTest {
  private static final String NIO = "--add-opens=java.base/java.nio=ALL-UNNAMED";
  private static final String CALENDAR = "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED";

  private static String run(int status, String... options) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(options));
    command.add(Rehearsal.class.getName());
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }

  @Test
  void itReachesItsEndAndTheClientPrintsNothing() throws Exception {
    assertThat(run(0, NIO, CALENDAR)).isEmpty();
  }

  @Test
  void aJvmThatLacksOptionsIsToldWhich() throws Exception {
    assertThat(run(1)).contains("Start Java with " + NIO + " " + CALENDAR + ".");
  }
}
