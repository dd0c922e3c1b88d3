package dev.loadlock.files.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.files.reading.Member;
import dev.loadlock.files.reading.Output;
import dev.loadlock.files.reading.Queries;
import dev.loadlock.files.reading.ReadContext;
import dev.loadlock.files.typing.CellKind;
import dev.loadlock.files.typing.Converter;
import dev.loadlock.ports.source.TemporaryFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows written again as plain CSV, each value spelled as its column's type needs it. */
final class CsvSpool {
  /**
   * One column of the spool.
   *
   * @param converter null if the values are copied as they are
   */
  record Field(Output output, @Nullable Converter converter) {}

  private final List<Field> fields;
  private final ReadContext workspace;
  private final SpoolWriter out;

  private CsvSpool(List<Field> fields, ReadContext workspace, OutputStream file) {
    this.fields = fields;
    this.workspace = workspace;
    out = new SpoolWriter(workspace::cannotWrite);
    out.writeTo(file);
  }

  /** Writes the members' rows to one temporary file, and returns the query that reads it. */
  static String query(
      List<Member<ScannedFile>> members, List<Field> fields, ReadContext workspace) {
    try {
      Path path = workspace.temporaryFile();
      try (OutputStream file = TemporaryFiles.overwrite(path)) {
        CsvSpool spool = new CsvSpool(fields, workspace, file);
        members.forEach(spool::write);
        spool.out.flush();
        return spool.query(path);
      }
    } catch (IOException e) {
      throw workspace.cannotWrite(e);
    }
  }

  private String query(Path path) {
    Map<Integer, ColumnType> types = new HashMap<>(Map.of(0, ColumnType.INTEGER));
    List<String> values = new ArrayList<>();
    for (Field field : fields) {
      values.add(PlainCsv.value(types.size(), field.output().type()));
      types.put(types.size(), field.output().type());
    }
    return Queries.select(values, PlainCsv.field(0), out.reader(path, types.size(), types));
  }

  private void write(Member<ScannedFile> member) {
    // The position comes first, so that a row of NULLs is not an empty line.
    byte[] position = String.valueOf(member.position()).getBytes(UTF_8);
    int[] cells =
        fields.stream()
            .mapToInt(field -> ScannedFile.cellOf(member, field.output().column()))
            .toArray();
    member
        .table()
        .revisit(
            workspace,
            (row, cursor) -> {
              out.put(position);
              for (int i = 0; i < cells.length; i++) {
                out.nextField();
                if (cells[i] >= 0 && row.kind(cells[i]) != CellKind.NULL) {
                  write(row, cells[i], fields.get(i).converter());
                }
              }
              out.endRow();
              return true;
            });
  }

  private void write(Row row, int cell, @Nullable Converter converter) {
    if (converter == null) {
      out.value(row.bytes(), row.start(cell), row.end(cell));
      return;
    }
    String converted = converter.convert(row.kind(cell), row.text(cell));
    if (converted == null) {
      throw new IllegalStateException("A column was extracted in a type that does not hold it");
    }
    if (!converted.isEmpty()) {
      out.value(converted.getBytes(UTF_8));
    }
  }
}
