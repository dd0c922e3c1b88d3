package dev.loadlock.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends InProject {
  private Project.Staged json(String content) {
    return project.load("t.json", content.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'id': 1, 'v': 'é'}, {'id': 2, 'v': null}]",
        "{'id': 1, 'v': 'é'}\r\n\r\n{'id': 2}\r\n",
        "{'id': 1, 'v': '\\u00e9'}{'v': null, 'id': 2}",
        "\ufeff// note\n[\n\t{'id': 1, 'v': 'é'},\n\t{'id': 2,},\n]",
        "[{'id': 1, 'v': 'é'}]\n[{'id': 2}]",
        "{'data': [{'id': 1, 'v': 'é'}, {'id': 2}]}",
        "{'response': {'people': [{'id': 1, 'v': 'é'}, {'id': 2}]}}"
      })
  void everyUsualShapeGivesTheSameRows(String content) {
    Project.Staged staged = json(content);
    assertThat(staged.lines()).containsExactly("1|é", "2|null");
    assertThat(staged.warnings()).isEmpty();
  }

  @Test
  void otherEncodingsAreRead() {
    for (Charset charset : List.of(UTF_16LE, UTF_16BE, ISO_8859_1)) {
      assertThat(project.load("t.json", "[{\"v\": \"é\"}]".getBytes(charset)).lines())
          .containsExactly("é");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", " \n", "{'data': []}", "{'count': 0, 'users': []}"})
  void aFileWithoutRecordsIsAnEmptyExtract(String content) {
    assertThat(json(content).rows()).isEmpty();
  }

  @Test
  void keysAroundAWrapperAreReported() {
    assertThat(json("{'count': 1, 'users': [{'id': 1}]}").warnings())
        .contains("count", "json.records");
  }

  @Test
  void aSingleRecordWithAListIsOneRow() {
    assertThat(json("{'id': 1, 'lines': [{'n': 1}]}").lines()).containsExactly("1|[{\"n\":1}]");
    assertThat(json("{'name': 'x', 'tags': []}").lines()).containsExactly("x|[]");
  }

  @Test
  void severalListsNeedTheSetting() {
    String content = "{'a': [{'n': 1}], 'b': {'c': [{'n': 2}]}}";
    refused(() -> json(content), "a, b.c", "json.records");
    project.with("json.records = 'b.c'");
    assertThat(json(content + content).lines()).containsExactly("2", "2");
    refused(() -> json("{'error': 'busy'}"), "no list at b.c");
    project.with("json.records = ''");
    assertThat(json(content).types()).containsOnlyKeys("a", "b");
  }

  @Test
  void lateKeysAndLateFractionsAreKept() {
    String content = "{'n': 1}\n".repeat(LATE) + "{'n': 2.6, 'late': 'yes'}\n";
    assertThat(json(content).lines()).endsWith("1.0|null", "2.6|yes");
    project.pin("n", "bigint");
    refused(() -> json(content), "t.json, line " + (LATE + 1), "<2.6>");
  }

  @Test
  void similarAndRepeatedKeysAreAllKept() {
    Project.Staged staged = json("[{'fee$': 1, 'fee%': 2, 'v': null, 'v': 4}]");
    assertThat(staged.lines()).containsExactly("1|2|null|4");
    assertThat(staged.warnings()).contains("repeats the key v");
  }

  @Test
  void valuesKeepTheirKindAndTheirDigits() {
    Project.Staged staged =
        json(
            "[{'s': '12', 'n': 1.234, 'long': 31415926535897932384, 'e': 1E5, 'b': true,"
                + " 'd': '2024-01-31', 'empty': '', 'o': {'x': 9007199254740995.10, 'x': 'a\\n'}}]");
    assertThat(staged.types().values())
        .containsExactly(
            "text", "decimal(18,3)", "decimal(38,0)", "bigint", "boolean", "date", "text", "json");
    assertThat(staged.lines())
        .containsExactly(
            "12|1.234|31415926535897932384|100000|true|2024-01-31||{\"x\":9007199254740995.10,\"x\":\"a\\n\"}");
    assertThat(staged.warnings()).isEmpty();
  }

  @Test
  void mixedKindsShareATypeThatTellsThemApartOrKeepsTheirSpelling() {
    assertThat(json("[{'v': 1.50}, {'v': 'x'}]").column("v")).containsExactly("1.50", "x");
    assertThat(json("[{'v': 'x'}, {'v': [1]}, {'v': 2}]").column("v"))
        .containsExactly("\"x\"", "2", "[1]");
    assertThat(json("[{'v': 1}, {'v': ''}]").column("v")).containsExactly("", "1");
  }

  @Test
  void aFileCutAnywhereIsRefused() {
    String whole = "{'data': [{'id': 10, 'v': [true, {'a': 'b'}]}, {'id': 2}], 'n': 2}";
    for (int length = 1; length < whole.length(); length++) {
      String cut = whole.substring(0, length);
      refused(() -> json(cut), "t.json, line 1");
    }
    refused(() -> json("[{'id': 1},\n{'id': 2}"), "line 2", "cut off");
  }

  @Test
  void whatIsNotARecordIsRefused() {
    refused(() -> json("[{'id': 1},\n[2]]"), "line 2", "not an object");
    refused(() -> json("[{}]"), "without keys");
    refused(() -> json("[{'v': '\\ud83d'}]"), "half of a character");
  }

  @Test
  void aSyntaxErrorShowsNoValueWhenValuesAreHidden() {
    refused(() -> json("[{'v': secret}]"), "secret");
    project.hidingValues();
    assertThat(refused(() -> json("[{'v': secret}]"), "line 1"))
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }
}
