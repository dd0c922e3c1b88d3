package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code demo} and {@code init}. */
class FirstStepsTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  @Test
  void theDemoStopsACutOffExportAndPricesInCentsAndCanBePlayedAgain() {
    box.json(0, "demo");
    Sandbox.Result demo = box.run("demo");
    assertThat(demo.status()).isZero();
    String password = demo.out().replaceAll("(?s).*sign in as demo, password (\\w+).*", "$1");
    try (Served server = new Served(new Sandbox(box.folder.resolve("loadlock-demo")))) {
      assertThat(ConsoleSession.of(server, "demo", password).call("GET /runs/10").body())
          .contains("the source returned 82 rows");
    }
    assertThat(demo.all())
        .contains(
            "Safety guard: the source returned 82 rows",
            "loadlock runs restart 25 -c loadlock-demo",
            "158 of 158 removed rows have sku >",
            "Put back 240 rows in place of 82",
            "Drift: unit_price is about 100 times larger than usual");
    assertThat(
            box.json(0, "sql", "select count(*) from raw.prices", "-c", "loadlock-demo")
                .at("/rows/0/0")
                .asInt())
        .isEqualTo(240);
  }

  @Test
  void demoAndInitNeverOverwriteSomeonesFiles() {
    box.write("mine/loadlock.toml", "# mine");
    box.refused("demo", "mine");
    box.refused("init", "-c", "mine");
    assertThat(box.folder.resolve("mine/loadlock.toml")).hasContent("# mine");
  }

  @Test
  void theStarterProjectLoads() {
    assertThat(box.refused("load").get(0)).contains("loadlock init");
    box.json(0, "init");
    assertThat(box.oneRun(0, "load").at("/rows/published").asInt()).isEqualTo(2);
  }
}
