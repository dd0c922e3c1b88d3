package dev.loadlock.files.scan;

import static java.util.Objects.requireNonNull;

import dev.loadlock.core.source.Misfit;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.files.reading.FileGroup;
import dev.loadlock.files.reading.Member;
import dev.loadlock.files.reading.Output;
import dev.loadlock.files.reading.Parallel;
import dev.loadlock.files.reading.Queries;
import dev.loadlock.files.reading.Workspace;
import dev.loadlock.files.typing.CellKind;
import dev.loadlock.files.typing.ColumnValues;
import dev.loadlock.files.typing.Conventions;
import dev.loadlock.files.typing.Converter;
import dev.loadlock.files.typing.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Scanned files with the same conventions, whose columns therefore share a notation. */
public final class ScannedGroup implements FileGroup {
  // The engine sets up large buffers for each file, so a crowd of small ones is faster as a spool.
  private static final int FEW_FILES = 8;
  private static final long LARGE_FILE_BYTES = 1 << 20;

  private final List<Member<ScannedFile>> members;
  private final Workspace workspace;
  private final Map<Integer, ColumnValues> columns = new HashMap<>();
  private final Map<Output, Optional<Misfit>> misfits = new HashMap<>();

  private ScannedGroup(
      Conventions conventions, List<Member<ScannedFile>> members, Workspace workspace) {
    this.members = members;
    this.workspace = workspace;
    Map<Integer, Profile> profiles = new LinkedHashMap<>();
    for (Member<ScannedFile> member : members) {
      for (int column : member.columns().keySet()) {
        profiles
            .computeIfAbsent(column, unused -> new Profile(conventions.dateFormat()))
            .include(member.table().tally().profile(ScannedFile.cellOf(member, column)));
      }
    }
    List<ColumnValues> values = ColumnValues.of(List.copyOf(profiles.values()), conventions);
    profiles.keySet().forEach(column -> columns.put(column, values.get(columns.size())));
  }

  public static List<FileGroup> of(List<Member<ScannedFile>> members, Workspace workspace) {
    Map<Conventions, List<Member<ScannedFile>>> alike = new LinkedHashMap<>();
    for (Member<ScannedFile> member : members) {
      alike.computeIfAbsent(member.table().conventions(), unused -> new ArrayList<>()).add(member);
    }
    List<FileGroup> groups = new ArrayList<>();
    alike.forEach(
        (conventions, some) -> groups.add(new ScannedGroup(conventions, some, workspace)));
    return groups;
  }

  @Override
  public List<Member<ScannedFile>> members() {
    return members;
  }

  @Override
  public Optional<ColumnType> type(int column) {
    return Optional.ofNullable(columns.get(column))
        .flatMap(ColumnValues::suggestion)
        .map(type -> misfit(new Output(column, type)).isEmpty() ? type : ColumnType.TEXT);
  }

  @Override
  public Optional<Misfit> misfit(Output output) {
    ColumnValues values = columns.get(output.column());
    if (values == null || values.surelyFit(output.type())) {
      return Optional.empty();
    }
    if (!misfits.containsKey(output)) {
      search(output.type(), companions(output));
    }
    return requireNonNull(misfits.get(output));
  }

  @Override
  public Optional<String> caveat(Output output) {
    return Optional.ofNullable(columns.get(output.column()))
        .flatMap(values -> values.caveat(output.type()));
  }

  @Override
  public List<String> queries(List<Output> outputs) {
    List<Spool.Field> fields = outputs.stream().map(this::field).toList();
    boolean verbatim = fields.stream().allMatch(field -> field.converter() == null);
    Map<Shape, List<Member<ScannedFile>>> inPlace = new LinkedHashMap<>();
    List<Member<ScannedFile>> spooled = new ArrayList<>();
    for (Member<ScannedFile> member : members) {
      ScannedFile table = member.table();
      boolean worthIt = members.size() <= FEW_FILES || table.file().size() >= LARGE_FILE_BYTES;
      if (table.rows() == 0) {
        continue;
      }
      if (verbatim && worthIt && table.plain().isPresent()) {
        List<Integer> cells =
            outputs.stream().map(output -> ScannedFile.cellOf(member, output.column())).toList();
        inPlace
            .computeIfAbsent(new Shape(table.plain().get(), cells), unused -> new ArrayList<>())
            .add(member);
      } else {
        spooled.add(member);
      }
    }
    List<String> queries = new ArrayList<>();
    inPlace.forEach((shape, some) -> queries.add(shape.query(some, outputs)));
    queries.addAll(
        Parallel.map(Parallel.shares(spooled), share -> Spool.query(share, fields, workspace)));
    return queries;
  }

  private Spool.Field field(Output output) {
    ColumnValues values = columns.get(output.column());
    return new Spool.Field(
        output,
        values == null || values.needNoConversion(output.type())
            ? null
            : values.converter(output.type(), workspace.zone()));
  }

  // Files of measurements have hundreds of such columns, and one pass answers for them all.
  private List<Integer> companions(Output output) {
    return columns.entrySet().stream()
        .filter(
            entry ->
                entry.getKey() == output.column()
                    || (output.type().isFloatingPoint()
                        && entry.getValue().areNumbers()
                        && !entry.getValue().surelyFit(output.type())
                        && !misfits.containsKey(new Output(entry.getKey(), output.type()))))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void search(ColumnType type, List<Integer> wanted) {
    Map<Integer, Misfit> found = new HashMap<>();
    for (Member<ScannedFile> member : members) {
      List<Probe> probes = new ArrayList<>();
      for (int column : wanted) {
        if (member.columns().containsKey(column) && !found.containsKey(column)) {
          Converter converter =
              requireNonNull(columns.get(column)).converter(type, workspace.zone());
          probes.add(new Probe(column, ScannedFile.cellOf(member, column), converter));
        }
      }
      if (!probes.isEmpty()) {
        member
            .table()
            .revisit(
                workspace,
                (row, cursor) -> {
                  probes.removeIf(probe -> probe.findsMisfit(row, cursor, found));
                  return !probes.isEmpty();
                });
      }
    }
    wanted.forEach(
        column -> misfits.put(new Output(column, type), Optional.ofNullable(found.get(column))));
  }

  private record Probe(int column, int cell, Converter converter) {
    boolean findsMisfit(Row row, RowCursor cursor, Map<Integer, Misfit> found) {
      if (row.kind(cell) == CellKind.NULL
          || converter.convert(row.kind(cell), row.text(cell)) != null) {
        return false;
      }
      String value = row.text(cell);
      found.put(column, new Misfit(cursor.place(row.line()), value, converter.advice(value)));
      return true;
    }
  }

  /** What files must share to be read by one table function. A missing cell is -1. */
  private record Shape(PlainCsv dialect, List<Integer> cells) {
    String query(List<Member<ScannedFile>> members, List<Output> outputs) {
      Map<Integer, ColumnType> types = new HashMap<>();
      List<String> values = new ArrayList<>();
      for (int i = 0; i < outputs.size(); i++) {
        int cell = cells.get(i);
        ColumnType type = outputs.get(i).type();
        types.put(cell, type);
        values.add(cell < 0 ? Queries.cast("null", type) : PlainCsv.value(cell, type));
      }
      List<Path> paths = members.stream().map(member -> member.table().file().path()).toList();
      return Queries.select(
          values,
          Queries.position(members),
          dialect.reader(paths, types, PlainCsv.ORDINARY_ROW_BYTES));
    }
  }
}
