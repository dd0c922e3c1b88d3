package dev.loadlock.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroTest extends InProject {
  private static final Schema SCHEMA =
      new Schema.Parser()
          .parse(
              """
      {"type": "record", "name": "r", "fields": [
        {"name": "id", "type": "int"},
        {"name": "code", "type": ["null", "string"]},
        {"name": "ratio", "type": "double"},
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}},
        {"name": "at", "type": {"type": "long", "logicalType": "local-timestamp-micros"}},
        {"name": "raw", "type": "bytes"},
        {"name": "tags", "type": {"type": "map", "values": ["null", "long"]}}]}
      """);

  private static byte[] avro(String codec, int rows) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(SCHEMA))) {
      writer.setCodec(CodecFactory.fromString(codec)).setSyncInterval(64).create(SCHEMA, bytes);
      for (int id = 0; id < rows; id++) {
        GenericRecord row = new GenericData.Record(SCHEMA);
        List<Object> values =
            List.of(
                id,
                "",
                0.1,
                ByteBuffer.wrap(new byte[] {-1, 0}),
                19_782,
                -1L,
                ByteBuffer.wrap(new byte[] {0, 'A'}),
                Map.of("k", 7L));
        IntStream.range(0, values.size()).forEach(field -> row.put(field, values.get(field)));
        row.put("code", id == 0 ? "007" : null);
        writer.append(row);
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void recordsKeepTheirDeclaredTypes(String codec) throws IOException {
    project.write("in/t.avro", avro(codec, 2));
    Project.Staged staged = project.load("in");
    assertThat(staged.types())
        .hasToString(
            "{id=integer, code=text, ratio=double, price=decimal(9,2), day=date, at=timestamp, raw=binary, tags=json}");
    String rest = "|0.1|-2.56|2024-02-29|1969-12-31 23:59:59.999999|\\x00A|{\"k\":7}";
    assertThat(staged.lines()).containsExactly("0|007" + rest, "1|null" + rest);
  }

  @Test
  void aFileWithoutRecordsStillHasItsColumns() throws IOException {
    assertThat(project.load("t.avro", avro("null", 0)).types()).hasSize(8);
  }

  @Test
  void aFileThatIsCutInsideABlockIsRefused() throws IOException {
    byte[] whole = avro("null", 9);
    for (int missing = 1; missing < 40; missing++) {
      byte[] cut = Arrays.copyOf(whole, whole.length - missing);
      refused(() -> project.load("t.avro", cut), "t.avro is cut off");
    }
  }
}
