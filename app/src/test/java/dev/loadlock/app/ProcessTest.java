package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real launcher, with signals and with other processes. */
class ProcessTest {
  private static final String ENDLESS =
      "where = 'id < (select sum(hash(range) % 2) from range(1000000000000))'";

  private Sandbox box;
  private final List<Process> started = new ArrayList<>();

  @BeforeEach
  void loadThreeRows(@TempDir Path folder) {
    box = new Sandbox(folder);
    box.source();
    box.ids(3);
    box.oneRun(0, "load");
    box.ids(5);
  }

  @AfterEach
  void endWhatIsLeft() {
    started.forEach(Process::destroyForcibly);
  }

  private Process start(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(Sandbox.ROOT.resolve("loadlock").toString()),
                        Arrays.stream(arguments))
                    .toList())
            .directory(box.folder.toFile())
            .redirectOutput(box.folder.resolve("out" + started.size()).toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("LC_ALL", "C");
    started.add(builder.start());
    return started.get(started.size() - 1);
  }

  /** Starts a load that never ends, and waits until it has the database. */
  private Process startEndlessLoad() throws Exception {
    box.source(
        ENDLESS,
        "lock_timeout = '30s'",
        "[sources.probe]",
        "kind = 'files'",
        "path = 't.csv'",
        "lock_timeout = '0s'");
    Process load = start("load", "t", "--json");
    while (box.run("plan", "probe").status() != 75) {
      assertThat(load.isAlive()).isTrue();
      Thread.sleep(300);
    }
    return load;
  }

  @Test
  void sigtermRollsARunBackAndStillPrintsItsDocument() throws Exception {
    Process load = startEndlessLoad();
    assertThat(box.oneRun(75, "load", "probe").get("error").asText())
        .contains("locked by process " + load.pid());
    load.destroy();
    assertThat(load.waitFor()).isEqualTo(1);
    assertThat(
            Sandbox.parse(Files.readString(box.folder.resolve("out0")))
                .at("/runs/0/error")
                .asText())
        .startsWith("Stopped by")
        .endsWith("nothing was published");
    assertThat(box.count("raw.t")).isEqualTo(3);
  }

  @Test
  void theNextCommandSettlesAKilledRun() throws Exception {
    Process load = startEndlessLoad();
    assertThat(box.oneRun(0, "runs", "show", "2").get("status").asText()).isEqualTo("running");
    load.destroyForcibly().waitFor();
    box.source();
    assertThat(box.oneRun(0, "runs", "show", "2").get("error").asText())
        .contains("cut short", "nothing was published");
    assertThat(box.count("raw.t")).isEqualTo(3);
    box.oneRun(0, "runs", "restart", "2");
    assertThat(box.folder.resolve(".loadlock/work")).isEmptyDirectory();
  }

  @Test
  void processesThatStartTogetherAppendEachRowOnceInAnyLocale() throws Exception {
    box.write(
        "loadlock.toml",
        "[sources.events]\nkind = 'files'\npath = 'größe'\nwrite_strategy = 'append'");
    box.write("größe/März.csv", Files.readString(box.folder.resolve("t.csv")));
    for (Process load : List.of(start("load"), start("load"), start("load"))) {
      assertThat(load.waitFor()).isZero();
    }
    assertThat(box.count("raw.events")).isEqualTo(5);
  }
}
