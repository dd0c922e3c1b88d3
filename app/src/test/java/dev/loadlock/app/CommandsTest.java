package dev.loadlock.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.app.terminal.ProgressLine;
import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.core.run.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  @Test
  void theDemoStopsACutOffExportAndCanBePlayedAgain() {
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
            "loadlock runs restart 22 -c loadlock-demo",
            "158 of 158 removed rows have sku >",
            "Put back 240 rows in place of 82");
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

  @Test
  void aBlockedCopyCanBeRestartedAndRerunWithoutAProjectFile() {
    String[] copy = {
      "copy",
      "t.csv",
      "w.duckdb",
      "--table",
      "lake.t",
      "--unique",
      "id",
      "--columns",
      "id=text",
      "--csv",
      "delimiter=,"
    };
    box.ids(4);
    box.oneRun(0, copy);
    box.ids(0);
    box.oneRun(3, copy);
    box.oneRun(3, "runs", "restart", "2");
    assertThat(box.json(0, "sql", "select max(id) from lake.t").at("/rows/0/0"))
        .hasToString("\"3\"");
    box.oneRun(0, "runs", "rerun", "2", "--skip-guards");
    assertThat(box.count("lake.t")).isZero();
    assertThat(box.json(0, "guards", "history", "t").findValuesAsText("kind"))
        .containsExactly("skipped");
  }

  @Test
  void appendTellsFilesByPathAndKnowsOneThatMoved() throws IOException {
    box.write("jan/data.csv", "id\n1\n");
    box.write("feb/data.csv", "id\n2\n");
    box.write("feb/late.csv", "");
    Function<String, JsonNode> append =
        path ->
            box.oneRun(0, "copy", path, "w.duckdb", "--table", "t", "--write-strategy", "append");
    assertThat(
            Stream.of("jan/data.csv", "feb")
                .map(append)
                .map(run -> run.at("/rows/published").asInt()))
        .containsExactly(1, 1);
    box.write("feb/late.csv", "id\n3\n");
    Files.move(box.folder.resolve("jan/data.csv"), box.folder.resolve("feb/january.csv"));
    assertThat(append.apply("*/*").at("/warnings/0").asText())
        .contains("feb/january.csv is not appended");
    assertThat(box.count("raw.t")).isEqualTo(3);
  }

  @Test
  void aCopysOverrideStaysWithItsOwnTable() {
    box.ids(2);
    box.oneRun(0, "copy", "t.csv", "one.duckdb", "--table", "t");
    box.oneRun(0, "copy", "t.csv", "other.duckdb", "--table", "t");
    box.json(0, "guards", "set", "t", "--empty-source", "off");
    box.ids(0);
    box.oneRun(3, "copy", "t.csv", "one.duckdb", "--table", "t");
    box.oneRun(0, "copy", "t.csv", "other.duckdb", "--table", "t");
  }

  @Test
  void aDataFileIsNoTarget() {
    box.ids(2);
    assertThat(
            box.oneRun(1, "copy", "t.csv", "duckdb://t.csv", "--table", "t").get("error").asText())
        .contains("not a DuckDB database");
  }

  @Test
  void doubtfulFilesGetAWarning() {
    box.write(
        "loadlock.toml",
        "[sources.t]\nkind = 'files'\npath = '*'\nexclude_columns = ['ssn']\ndescription = '${ENV:MY_TOKEN}'");
    box.environment.put("MY_TOKEN", "hunter2");
    box.write("a.csv", "id,sizes,S.S.N.\n1,\"36,38\",7\n");
    box.write("notes.txt", "remember\nthe milk\n");
    box.oneRun(0, "load");
    assertThat(box.run("plan").out())
        .contains("notes.txt shares no column with a.csv", "decimal comma")
        .doesNotContain("s_s_n", "hunter2");
  }

  @Test
  void anAnswerTooWideForTheTerminalIsShownAsRecords() {
    box.source();
    box.terminalWidth = 40;
    assertThat(
            box.run("sql", "select repeat('a', 30) x, repeat('b', 30) y")
                .out()
                .replaceAll("\u001b\\[\\d+m", ""))
        .startsWith("x  " + "a".repeat(30) + "\ny  b");
  }

  @Test
  void copySpeaksOfItsFlagsAndNeverOfAPassword() {
    assertThat(
            box.refused("copy", "t.csv", "w.duckdb", "--table", "t", "--max-row-drop", "half")
                .get(0))
        .startsWith("--max-row-drop must be");
    assertThat(box.refused("copy", "t.csv", "oracle://u:hunter2@db/x", "--table", "t").get(0))
        .contains("DST")
        .doesNotContain("hunter2");
    assertThat(box.refused("copy", "a", "b", "oracle://u:hunter2@db/x", "--table", "t").get(0))
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"host=db user=u password=hunter2", "postgres:/u:hunter2@db/x", "u:hunter2@db/x"})
  void aMistypedUrlIsNotTakenForAPath(String source) {
    assertThat(box.refused("copy", source, "w.duckdb", "--table", "t").get(0))
        .doesNotContain("hunter2");
    assertThat(box.folder).isEmptyDirectory();
  }

  @Test
  void sqlGivesExactJsonAndAlignedText() {
    box.source();
    String query =
        "select 9007199254740993 n, 0.50::decimal(2,2) d, 'nan'::double f, true b, null z, timestamptz '2026-03-05 10:00+01' t, 1 n";
    assertThat(box.run("sql", query, "--json").out())
        .contains(
            "\"columns\":[\"n\",\"d\",\"f\",\"b\",\"z\",\"t\",\"n\"]",
            "[[9007199254740993,0.50,\"nan\",true,null,\"2026-03-05 09:00:00+00\",1]]");
    assertThat(
            box.run("sql", "select * from (values ('東京', 5), ('a' || chr(27), 1200)) v(city, n)")
                .out())
        .isEqualTo("city      n\n東京      5\na\\x1b  1200\n(2 rows)\n");
  }

  @Test
  void colourAndStackTracesAppearOnlyWhenWanted() {
    box.source();
    assertThat(box.run("load").all()).contains("t.csv").doesNotContain("\u001b", "at dev.loadlock");
    assertThat(box.run("load", "--verbose").err()).contains("at dev.loadlock");
    box.terminalWidth = 80;
    assertThat(box.run("load").out()).contains("\u001b[31mfailed");
    Properties onATerminal = new Properties();
    onATerminal.setProperty("loadlock.stdout.width", "80");
    assertThat(Terminal.ofProcess(Map.of(), onATerminal).out().hasColour()).isTrue();
    assertThat(Terminal.ofProcess(Map.of(), onATerminal).err().hasColour()).isFalse();
    assertThat(Terminal.ofProcess(Map.of("NO_COLOR", "1"), onATerminal).out().hasColour())
        .isFalse();
  }

  @Test
  void progressShowsRowsAndRateOnceALoadIsLong() {
    StringWriter shown = new StringWriter();
    AtomicLong nanos = new AtomicLong();
    Progress progress =
        new ProgressLine(new Screen(new PrintWriter(shown), 80, false), nanos::get)
            .follow("prices");
    progress.report("reading", 10);
    assertThat(shown.toString()).isEmpty();
    nanos.set(Duration.ofSeconds(2).toNanos());
    progress.report("reading", 3_000_000);
    assertThat(shown.toString()).endsWith("prices: reading, 3,000,000 rows at 1,500,000 a second");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "demo",
        "init",
        "copy",
        "plan",
        "load",
        "sql",
        "runs",
        "runs rerun",
        "guards",
        "guards set",
        "transformations copy",
        "completion"
      })
  void everyHelpHasAnExample(String command) {
    Sandbox.Result help = box.run((command + " --help").strip().split(" "));
    assertThat(help.status()).isZero();
    assertThat(help.out()).containsPattern("Examples:\n.*loadlock " + command).doesNotContain("%%");
  }

  @Test
  void completionOffersCommandsAndFlags() throws Exception {
    box.write("completion.sh", box.run("completion").out());
    String script =
        "source completion.sh; COMP_WORDS=(loadlock load --sk); COMP_CWORD=2; COMP_LINE='loadlock load --sk'; _complete_loadlock; echo ${COMPREPLY[@]}";
    Process bash = new ProcessBuilder("bash", "-c", script).directory(box.folder.toFile()).start();
    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("--skip-guards\n");
  }
}
