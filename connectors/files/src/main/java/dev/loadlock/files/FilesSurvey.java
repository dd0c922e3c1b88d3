package dev.loadlock.files;

import static java.util.Objects.requireNonNull;

import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.Extract;
import dev.loadlock.core.source.Reading;
import dev.loadlock.core.source.SourceColumn;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.source.SurveyRequest;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.Heading;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.content.Content;
import dev.loadlock.files.csv.CsvReader;
import dev.loadlock.files.json.JsonReader;
import dev.loadlock.files.listing.Format;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.listing.ObjectFile;
import dev.loadlock.files.parquet.ParquetFile;
import dev.loadlock.files.parquet.ParquetReader;
import dev.loadlock.files.reading.FileGroup;
import dev.loadlock.files.reading.FileTable;
import dev.loadlock.files.reading.Member;
import dev.loadlock.files.reading.Output;
import dev.loadlock.files.reading.Parallel;
import dev.loadlock.files.reading.Queries;
import dev.loadlock.files.reading.Workspace;
import dev.loadlock.files.scan.ScannedFile;
import dev.loadlock.files.scan.ScannedGroup;
import dev.loadlock.files.xlsx.XlsxReader;
import dev.loadlock.sql.Quote;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** What a list of files holds, as one table. */
final class FilesSurvey implements Survey {
  private static final int MOST_FILE_WARNINGS = 20;
  private static final int DOWNLOADS_AT_ONCE = 8;

  private final List<ListedFile> files;
  private final Workspace workspace;
  private final ParquetReader parquet;
  private final List<FileTable> tables = new ArrayList<>();
  private final List<FileGroup> groups = new ArrayList<>();
  private final List<SourceColumn> columns = new ArrayList<>();
  private final List<String> warnings;

  private record EmptyFile(ListedFile file) implements FileTable {
    @Override
    public List<Heading> headings() {
      return List.of();
    }

    @Override
    public long rows() {
      return 0;
    }

    @Override
    public List<String> warnings() {
      return List.of();
    }
  }

  private FilesSurvey(SurveyRequest request, List<String> listingWarnings) {
    this.files = request.files().stream().map(ListedFile.class::cast).toList();
    this.workspace = new Workspace(request);
    this.parquet = new ParquetReader(workspace);
    this.warnings = new ArrayList<>(listingWarnings);
  }

  static FilesSurvey of(
      SurveyRequest request, FormatSettings formats, List<String> listingWarnings) {
    FilesSurvey survey = new FilesSurvey(request, listingWarnings);
    try {
      survey.download(request.progress());
      survey.readFiles(formats);
      survey.matchColumns();
      survey.gatherWarnings();
      survey.verifyUnchanged();
      return survey;
    } catch (RuntimeException e) {
      survey.close();
      // A file that is still being written looks cut off, but may pass on the next attempt.
      survey.verifyUnchanged();
      throw e;
    }
  }

  @Override
  public List<SourceColumn> columns() {
    return List.copyOf(columns);
  }

  @Override
  public OptionalLong rows() {
    return OptionalLong.of(tables.stream().mapToLong(FileTable::rows).sum());
  }

  @Override
  public List<String> warnings(List<Reading> readings) {
    List<String> all = new ArrayList<>(warnings);
    for (Reading reading : readings) {
      if (reading.from() instanceof FileColumn column) {
        all.addAll(column.warnings(reading.as().type()));
      }
    }
    return all;
  }

  @Override
  public Extract extract(List<Reading> readings) {
    List<Output> outputs = new ArrayList<>();
    StringBuilder select = new StringBuilder("select ");
    for (Reading reading : readings) {
      ColumnType type = reading.as().type();
      if (reading.from() instanceof FolderColumn folder) {
        select.append(folder.expression(type));
      } else {
        select.append(Queries.output(outputs.size()));
        outputs.add(((FileColumn) reading.from()).as(type));
      }
      select.append(" as ").append(Quote.identifier(reading.as().name())).append(", ");
    }
    List<String> queries = new ArrayList<>();
    groups.forEach(group -> queries.addAll(group.queries(outputs)));
    if (queries.isEmpty()) {
      List<String> nulls =
          outputs.stream().map(output -> Queries.cast("null", output.type())).toList();
      queries.add(Queries.select(nulls, "0", "range(0)"));
    }
    // Its memory is better spent on staging; it starts again if there is a failure to explain.
    parquet.close();
    return new Extract.EmbeddedQuery(
        select
            + Queries.POSITION
            + " as "
            + Quote.identifier(Extract.FILE_COLUMN)
            + " from ("
            + Queries.unionAll(queries)
            + ")");
  }

  @Override
  public String route() {
    return objects().isEmpty()
        ? Survey.super.route()
        : "DuckDB reads downloaded copies of the objects";
  }

  @Override
  public void verifyUnchanged() {
    files.forEach(ListedFile::verifyUnchanged);
  }

  @Override
  public Optional<RunFailure> explain(RunFailure failure) {
    if (workspace.cancellation().reason().isPresent()) {
      return Optional.empty();
    }
    String message = failure.getMessage();
    if (message.contains("CSV Error") || message.contains("CSV Parser")) {
      Optional<ListedFile> named =
          files.stream().filter(file -> message.contains(file.path().toString())).findFirst();
      String label = named.map(ListedFile::label).orElse("a temporary copy of the files");
      // The engine's own message quotes the line, so it is neither repeated nor kept as the cause.
      return Optional.of(
          new RunFailure(
              "The engine could not read "
                  + label
                  + ", although every row had passed its checks"
                  + workspace.aside(named.map(file -> file.relabel(message)).orElse(message))
                  + ". Run the load again, and report a bug if this recurs."));
    }
    return parquet.findDamage();
  }

  @Override
  public void close() {
    parquet.close();
    workspace.close();
  }

  private List<ObjectFile> objects() {
    return files.stream().filter(ObjectFile.class::isInstance).map(ObjectFile.class::cast).toList();
  }

  private void download(Progress progress) {
    Parallel.map(
        objects(),
        DOWNLOADS_AT_ONCE,
        object -> {
          progress.report("downloading", 0);
          try {
            return object.download(workspace.temporaryFile());
          } catch (IOException e) {
            throw workspace.cannotWrite(e);
          }
        });
  }

  private void readFiles(FormatSettings formats) {
    Map<ListedFile, FileTable> read = new ConcurrentHashMap<>();
    List<ParquetReader.Located> footers =
        Parallel.map(files, file -> readUnlessParquet(file, formats, read)).stream()
            .flatMap(Optional::stream)
            .toList();
    parquet.read(footers).forEach(table -> read.put(table.file(), table));
    files.forEach(file -> tables.add(requireNonNull(read.get(file))));
  }

  // The engine reads many footers at once far faster than one by one.
  private Optional<ParquetReader.Located> readUnlessParquet(
      ListedFile file, FormatSettings formats, Map<ListedFile, FileTable> read) {
    workspace.cancellation().check();
    Content content = new Content(file, workspace);
    if (content.isEmpty()) {
      read.put(file, new EmptyFile(file));
      return Optional.empty();
    }
    Format format = content.format(formats.format().orElse(null));
    switch (format) {
      case CSV, TSV -> read.put(file, CsvReader.read(content, format, formats.csv(), workspace));
      case JSON, JSONL ->
          read.put(file, JsonReader.read(content, format, formats.json(), workspace));
      case XLSX -> read.put(file, XlsxReader.read(content, formats.xlsx(), workspace));
      case PARQUET -> {
        return Optional.of(new ParquetReader.Located(file, content.seekable()));
      }
    }
    return Optional.empty();
  }

  private void matchColumns() {
    ColumnIndex index = new ColumnIndex();
    List<Member<ScannedFile>> scanned = new ArrayList<>();
    List<Member<ParquetFile>> typed = new ArrayList<>();
    for (int position = 0; position < tables.size(); position++) {
      FileTable table = tables.get(position);
      if (table instanceof ScannedFile file) {
        scanned.add(new Member<>(file, position, index.add(file)));
      } else if (table instanceof ParquetFile file) {
        typed.add(new Member<>(file, position, index.add(file)));
      }
    }
    groups.addAll(ScannedGroup.of(scanned, workspace));
    groups.addAll(parquet.group(typed));
    index
        .headings()
        .forEach(heading -> columns.add(new FileColumn(heading, columns.size(), groups)));
    if (!columns.isEmpty()) {
      FolderColumn.of(tables, workspace.zone()).forEach(folder -> add(folder, index.headings()));
    }
  }

  private void add(FolderColumn folder, List<Heading> inFiles) {
    Heading partner = Heading.pair(List.of(folder.heading()), inFiles).get(folder.heading());
    if (partner == null) {
      columns.add(folder);
    } else if (!columns.get(inFiles.indexOf(partner)).absentFrom().isEmpty()) {
      warnings.add(
          "Folders named "
              + Words.excerpt(folder.heading().text())
              + "=... were not read as a column, because some files have a column of that name."
              + " It is NULL in the others; export it in all files or in none.");
    }
  }

  private void gatherWarnings() {
    List<String> all = new ArrayList<>();
    Optional<FileTable> firstWithRows =
        tables.stream().filter(table -> table.rows() > 0).findFirst();
    for (FileTable table : tables) {
      all.addAll(table.warnings());
      if (table.rows() > 0
          && firstWithRows
              .filter(
                  first ->
                      !first.headings().equals(table.headings())
                          && Heading.pair(table.headings(), first.headings()).isEmpty())
              .isPresent()) {
        all.add(
            table.file().label()
                + " shares no column with "
                + firstWithRows.get().file().label()
                + ". If one of them is not data, end path with a glob that leaves it out.");
      }
      if (firstWithRows.isPresent() && table.headings().isEmpty()) {
        all.add(table.file().label() + " is empty. If it should have rows, export it again.");
      }
    }
    all.stream().limit(MOST_FILE_WARNINGS).forEach(warnings::add);
    if (all.size() > MOST_FILE_WARNINGS) {
      warnings.add(
          "The files gave "
              + Words.count(all.size() - MOST_FILE_WARNINGS, "more warning")
              + ". Settle those above to see them.");
    }
  }
}
