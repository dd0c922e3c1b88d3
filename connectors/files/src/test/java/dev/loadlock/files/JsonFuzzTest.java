package dev.loadlock.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.loadlock.files.Project.Staged;
import dev.loadlock.testkit.Fuzz;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Damaged JSON in each of its layouts, against a plain walk over its tokens. */
class JsonFuzzTest extends Fuzzed {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();
  private static final List<String> RECORDS =
      List.of(
          "{\"id\":1,\"v\":\"a,b\"}",
          "{\"v\":\"\\u00e9\\n\\\"\",\"id\":9007199254740993,\"w\":null}",
          "{\"id\":2.50,\"n\":{\"k\":[1,1e400,\"x\"]},\"t\":true}",
          "{\"id\":-0.0,\"V\":\"\",\"n\":[]}");
  private static final List<String> TOKENS =
      List.of(
          "{ } [ ] , : \" \\ \n 0 e9 null NaN /**/ \\ud800 \\u0000 \"v\":1, {} 😀".split(" ", -1));

  @Test
  void aFileThatLoadsWithoutAWarningHasEveryValueInItsOwnRow() throws Exception {
    Fuzz.run(
        "JSON",
        300,
        mutator -> {
          List<String> records =
              Stream.generate(() -> mutator.pick(RECORDS)).limit(1 + mutator.below(4)).toList();
          String list = "[" + String.join(",", records) + "]";
          String valid =
              mutator.pick(List.of(list, String.join("\n", records), "{\"data\":" + list + "}"));
          String json = mutator.damage(valid, 2, TOKENS);
          Staged staged = project.asText().load("t.json", json);
          if (staged.warnings().isEmpty()) {
            List<String> rows =
                staged.rows().stream().map(JsonFuzzTest::comparable).sorted().toList();
            assertThat(List.of(objects(json, 0), objects(json, 1))).contains(rows);
          }
        });
  }

  /** The values of each object that lies within this many others. */
  private static List<String> objects(String json, int depth) throws IOException {
    List<String> rows = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(json)) {
      int within = 0;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT && within == depth) {
          List<String> values = new ArrayList<>();
          while (parser.nextToken() == JsonToken.FIELD_NAME) {
            values.add(parser.nextToken() == JsonToken.VALUE_NULL ? null : flat(parser));
          }
          rows.add(comparable(values));
        } else {
          within += token == JsonToken.START_OBJECT ? 1 : token == JsonToken.END_OBJECT ? -1 : 0;
        }
      }
    }
    return rows.stream().sorted().toList();
  }

  /** A scalar's text, or the texts of the tokens of an object or a list. */
  private static String flat(JsonParser parser) throws IOException {
    StringBuilder text = new StringBuilder(parser.getText());
    for (int open = parser.currentToken().isStructStart() ? 1 : 0; open > 0; ) {
      JsonToken token = parser.nextToken();
      open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      text.append('¦').append(parser.getText());
    }
    return text.toString();
  }

  private static String comparable(List<String> values) {
    return values.stream()
        .filter(Objects::nonNull)
        .map(JsonFuzzTest::flat)
        .sorted()
        .toList()
        .toString();
  }

  private static String flat(String cell) {
    try (JsonParser parser = JSON.createParser(cell)) {
      return cell.matches("(?s)[\\[{][^¦]*") && parser.nextToken() != null ? flat(parser) : cell;
    } catch (IOException e) {
      return cell;
    }
  }
}
