package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Holds real answers against {@code openapi.json}. A field that it leaves out is a mismatch. */
final class ApiDescription {
  /** The operations that have been seen to succeed. */
  final Set<String> confirmed = new TreeSet<>();

  private final JsonNode document;

  ApiDescription(JsonNode document) {
    this.document = document;
  }

  /** Such as {@code GET /runs/{id}}. */
  List<String> operations() {
    return document
        .get("paths")
        .propertyStream()
        .flatMap(
            path ->
                path.getValue()
                    .propertyStream()
                    .map(method -> method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey()))
        .toList();
  }

  void verify(String call, int status, JsonNode answer) {
    JsonNode response = document.at("/components/responses/Failure");
    if (status < 400) {
      String[] parts = call.split("[ ?]", 3);
      String operation =
          operations().stream()
              .filter(
                  known ->
                      (parts[0] + " " + parts[1]).matches(known.replaceAll("\\{\\w+}", "[^/]+")))
              .findFirst()
              .orElseThrow();
      response =
          document
              .get("paths")
              .get(operation.split(" ", 2)[1])
              .at("/" + parts[0].toLowerCase(Locale.ROOT) + "/responses/" + status);
      confirmed.add(operation);
    }
    assertThat(mismatches(response.at("/content/application~1json/schema"), answer, ""))
        .as(call + ": " + answer)
        .isEmpty();
  }

  private List<String> mismatches(JsonNode schema, JsonNode value, String place) {
    if (schema.has("$ref")) {
      return mismatches(document.at(schema.get("$ref").asText().substring(1)), value, place);
    }
    List<String> found = new ArrayList<>();
    if (schema.has("anyOf")) {
      List<List<String>> choices =
          schema
              .get("anyOf")
              .valueStream()
              .map(choice -> mismatches(choice, value, place))
              .toList();
      return choices.contains(List.of()) ? List.of() : choices.get(0);
    }
    String type =
        value.isIntegralNumber() ? "integer" : value.getNodeType().name().toLowerCase(Locale.ROOT);
    if (!schema.path("type").asText().equals(type)
        || (schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals))) {
      return List.of(place + " is " + value + ", but is described as: " + schema);
    }
    if (value.isArray()) {
      value.forEach(item -> found.addAll(mismatches(schema.get("items"), item, place + "[]")));
    } else if (schema.has("properties")) {
      value.forEachEntry(
          (name, field) ->
              found.addAll(
                  mismatches(schema.get("properties").path(name), field, place + "." + name)));
      Sandbox.texts(schema.path("required")).stream()
          .filter(name -> !value.has(name))
          .forEach(name -> found.add(place + "." + name + " is missing"));
    }
    return found;
  }
}
