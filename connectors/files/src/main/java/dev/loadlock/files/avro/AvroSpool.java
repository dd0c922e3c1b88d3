package dev.loadlock.files.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.duckdb.DuckDbCast;
import dev.loadlock.files.listing.Limits;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.ReadContext;
import dev.loadlock.files.scan.PlainCsv;
import dev.loadlock.files.scan.SpoolWriter;
import dev.loadlock.ports.source.TemporaryFiles;
import dev.loadlock.sql.Quote;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;

/**
 * An Avro file's records, written out for the engine.
 *
 * @param query yields them under their fields' names and in their declared types
 */
public record AvroSpool(String query, long count) {
  public static AvroSpool of(ListedFile file, ReadContext workspace) {
    SpoolWriter out = new SpoolWriter(workspace::cannotWrite);
    try {
      Path spool = workspace.temporaryFile();
      try (OutputStream target = TemporaryFiles.overwrite(spool)) {
        out.writeTo(target);
        AvroSpool rows = copy(file, out, spool, workspace);
        out.flush();
        return rows;
      }
    } catch (IOException e) {
      throw workspace.cannotWrite(e);
    }
  }

  private static AvroSpool copy(
      ListedFile file, SpoolWriter out, Path spool, ReadContext workspace) {
    try (DataFileReader<GenericRecord> records =
        new DataFileReader<>(file.path().toFile(), new GenericDatumReader<>())) {
      List<Schema.Field> fields = fields(file, records.getSchema());
      List<ColumnType> types =
          fields.stream().map(field -> AvroValues.type(field.schema())).toList();
      long count = 0;
      while (records.hasNext()) {
        workspace.cancellation().check();
        write(records.next(), types, out, file);
        count++;
      }
      // The library stops silently at a truncated block.
      if (records.previousSync() != file.size()) {
        throw new EOFException();
      }
      StringJoiner select = new StringJoiner(", ");
      for (Schema.Field field : fields) {
        String value = DuckDbCast.cast(PlainCsv.field(field.pos() + 1), types.get(field.pos()));
        select.add(value + " as " + Quote.identifier(field.name()));
      }
      return new AvroSpool(
          "select " + select + " from " + out.reader(spool, fields.size() + 1, Map.of()), count);
    } catch (RunFailure e) {
      throw e;
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      // A damaged length makes the library ask for any amount of memory.
      throw new RunFailure(
          file.label()
              + (String.valueOf(e.getMessage()).startsWith("Unrecognized codec")
                  ? " is Avro with a compression that is not read. Export it with deflate, Snappy or zstd."
                  : " is cut off, damaged or not an Avro file. Export or copy it again."));
    }
  }

  private static List<Schema.Field> fields(ListedFile file, Schema schema) {
    if (schema.getType() != Schema.Type.RECORD || schema.getFields().isEmpty()) {
      throw new RunFailure(
          file.label() + " is Avro without records of fields. Export it as records.");
    }
    if (schema.getFields().size() > Limits.COLUMNS) {
      throw Limits.tooManyColumns(file.label());
    }
    return schema.getFields();
  }

  private static void write(
      GenericRecord fields, List<ColumnType> types, SpoolWriter out, ListedFile file)
      throws IOException {
    // A first field keeps a row of NULLs from being an empty line.
    out.put('0');
    for (Schema.Field field : fields.getSchema().getFields()) {
      out.nextField();
      Object value = fields.get(field.pos());
      if (value != null) {
        out.value(AvroValues.text(value, field.schema(), types.get(field.pos())).getBytes(UTF_8));
      }
    }
    out.endRow();
    if (out.longestRow() > Limits.ROW_BYTES) {
      throw Limits.tooLong(file.label());
    }
    Limits.checkExpansion(file, out.written());
  }
}
