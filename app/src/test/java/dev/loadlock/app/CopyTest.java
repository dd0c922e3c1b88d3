package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code copy} from files, which needs no project file. */
class CopyTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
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
  void widthsMayBeGivenAsAMessageSpellsThem() {
    box.write("t.txt", "id name\n1  a b \n2  c d \n");
    for (String widths : List.of("widths=3,4", "widths=[3, 4]")) {
      box.oneRun(0, "copy", "t.txt", "w.duckdb", "--table", "t", "--csv", widths);
      assertThat(box.json(0, "sql", "select max(name) from raw.t").at("/rows/0/0").asText())
          .isEqualTo("c d");
    }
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
}
