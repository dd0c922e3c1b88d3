package dev.loadlock.files.nested;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.json.JsonSyntax;
import dev.loadlock.files.listing.Limits;
import dev.loadlock.files.reading.ReadContext;
import dev.loadlock.ports.source.NestingRules;
import dev.loadlock.ports.source.TemporaryFiles;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One table's nested values as JSON Lines, whose keys are their paths. The items of its lists go to
 * further files. Numbers keep their digits, so the reader of JSON files can prove their types.
 */
final class FlatFile implements Closeable {
  /** Is added to each {@link Counter}, so that none is taken for one of {@code null_values}. */
  static final long COUNTER_BASE = 1_000_000_000_000L;

  private static final String SCALAR_ITEM = "value";

  /** The numbers that a line starts with. The lines of a top table have only the first. */
  enum Counter {
    /** The source's row that it comes from. */
    RECORD(0),
    ROW(1),
    PARENT_ROW(2),
    POSITION(3);

    /** Its place among a line's keys. */
    final int column;

    private final String key;

    Counter(int column) {
      this.column = column;
      key = "#" + column;
    }
  }

  final NestedKey record;
  final Path path;

  private final Map<String, FlatFile> lists = new LinkedHashMap<>();
  private final RecordPlaces places;
  private final JsonGenerator out;
  private int keys;
  private long rows;
  private long sourceRow;
  private long row;
  private long lastParent = -1;
  private boolean isListSeen;

  FlatFile(NestingRules rules, RecordPlaces places, ReadContext workspace) throws IOException {
    this.places = places;
    record = new NestedKey(rules);
    path = workspace.temporaryFile();
    for (Map.Entry<String, NestingRules> list : rules.lists().entrySet()) {
      lists.put(list.getKey(), new FlatFile(list.getValue(), places, workspace));
    }
    out = JsonSyntax.FACTORY.createGenerator(TemporaryFiles.overwrite(path));
    out.setRootValueSeparator(null);
  }

  FlatFile list(String name) {
    return requireNonNull(lists.get(name));
  }

  long rows() {
    return rows;
  }

  /** Returns whether any parent had the key of this list, or null on the way to it. */
  boolean isListSeen() {
    return isListSeen;
  }

  /** Writes a row of the source, whose next values in {@code json} are those of these keys. */
  void writeRecord(long number, List<NestedKey> columns, JsonParser json) throws IOException {
    startLine(number, number);
    for (NestedKey column : columns) {
      json.nextToken();
      value(column, json);
    }
    endLine();
  }

  /** Returns the place in the source of one of this file's lines, counted from 1. */
  String placeOf(long line) throws IOException {
    try (Stream<String> lines = Files.lines(path);
        JsonParser json =
            JsonSyntax.FACTORY.createParser(lines.skip(line - 1).findFirst().orElseThrow())) {
      json.nextToken();
      json.nextValue();
      return places.of(json.getLongValue() - COUNTER_BASE);
    }
  }

  @Override
  public void close() throws IOException {
    try (out) {
      for (FlatFile list : lists.values()) {
        list.close();
      }
    }
  }

  private void startLine(long ofSource, long own) throws IOException {
    sourceRow = ofSource;
    row = own;
    out.writeStartObject();
    count(Counter.RECORD, ofSource);
  }

  private void count(Counter counter, long number) throws IOException {
    out.writeNumberField(counter.key, COUNTER_BASE + number);
  }

  private void endLine() throws IOException {
    out.writeEndObject();
    out.writeRaw('\n');
    rows++;
  }

  private void value(NestedKey key, JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (key.list != null) {
      list(key.list).items(key, json, this);
    } else if (token == JsonToken.START_OBJECT && key.isFlattened) {
      members(key, json);
    } else if (token == JsonToken.VALUE_NULL) {
      key.listsBelow.forEach(below -> list(below).isListSeen = true);
    } else {
      key.hasValue = true;
      out.writeFieldName(key.heading);
      if (token == JsonToken.START_OBJECT && key.leadsToList()) {
        objectWithLists(key, json);
      } else {
        copy(json, out);
      }
    }
  }

  private void members(NestedKey object, JsonParser json) throws IOException {
    object.hasObject = true;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      value(member(object, name), json);
    }
  }

  /** An object that is not flattened stays as it is, with its lists. */
  private void objectWithLists(NestedKey key, JsonParser json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator whole = JsonSyntax.FACTORY.createGenerator(bytes)) {
      copy(json, whole);
    }
    out.writeRawValue(bytes.toString(UTF_8));
    try (JsonParser again = JsonSyntax.FACTORY.createParser(bytes.toByteArray())) {
      again.nextToken();
      findLists(key, again);
    }
  }

  private void findLists(NestedKey object, JsonParser json) throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      NestedKey key = member(object, name);
      JsonToken token = json.nextToken();
      if (key.list != null) {
        list(key.list).items(key, json, this);
      } else if (token == JsonToken.START_OBJECT && key.leadsToList()) {
        findLists(key, json);
      } else {
        json.skipChildren();
      }
    }
  }

  private void items(NestedKey key, JsonParser json, FlatFile parent) throws IOException {
    isListSeen = true;
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return;
    }
    if (json.currentToken() != JsonToken.START_ARRAY || lastParent == parent.row) {
      throw new RunFailure(
          "%s has %s at %s, where children expects one list or null. Fix the source, or remove that child table."
              .formatted(
                  places.of(parent.sourceRow),
                  json.currentToken() == JsonToken.START_ARRAY
                      ? "a second list"
                      : json.currentToken().isStructStart() ? "an object" : "a single value",
                  Words.excerpt(key.heading)));
    }
    lastParent = parent.row;
    for (long position = 1; json.nextToken() != JsonToken.END_ARRAY; position++) {
      startLine(parent.sourceRow, rows);
      count(Counter.ROW, row);
      count(Counter.PARENT_ROW, parent.row);
      count(Counter.POSITION, position);
      if (json.currentToken() == JsonToken.START_OBJECT) {
        members(record, json);
      } else if (json.currentToken() != JsonToken.VALUE_NULL) {
        value(member(record, SCALAR_ITEM), json);
      }
      endLine();
    }
  }

  private NestedKey member(NestedKey object, String name) {
    NestedKey key = object.members.get(name);
    if (key == null) {
      if (++keys > Limits.COLUMNS) {
        throw new RunFailure(
            "%s brings the nested keys to more than %s, which is the limit. If an object's keys are data, keep it whole: set its type to \"json\" in columns."
                .formatted(places.of(sourceRow), Words.number(Limits.COLUMNS)));
      }
      key = new NestedKey(object, name);
      object.members.put(name, key);
    }
    return key;
  }

  private static void copy(JsonParser json, JsonGenerator to) throws IOException {
    int open = 0;
    for (JsonToken token = json.currentToken(); ; token = json.nextToken()) {
      if (token.isNumeric()) {
        to.writeNumber(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
      } else {
        to.copyCurrentEvent(json);
      }
      open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (open == 0) {
        return;
      }
    }
  }
}
