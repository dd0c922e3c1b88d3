package dev.loadlock.postgres.source;

import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.Extract;
import dev.loadlock.core.source.Reading;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.ColumnType.Kind;
import dev.loadlock.sql.Quote;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads binary COPY into column batches for the embedded engine; a large table in several ranges.
 */
final class BatchRoute implements Route {
  private static final long FEWEST_PAGES_PER_RANGE = 2048;
  private static final int MOST_RANGES = 4;
  // Earlier servers would scan the whole table for each range.
  private static final int FIRST_VERSION_WITH_RANGE_SCANS = 14;

  private final Snapshot snapshot;
  private final Relation relation;
  private final Progress progress;
  private final int ranges;
  private final List<Snapshot> helpers = new ArrayList<>();
  private Optional<BatchExtract> extract = Optional.empty();

  BatchRoute(Snapshot snapshot, Relation relation, Progress progress) {
    this.snapshot = snapshot;
    this.relation = relation;
    this.progress = progress;
    long worthwhile =
        relation.storage().map(storage -> storage.pages() / FEWEST_PAGES_PER_RANGE).orElse(1L);
    int possible = Math.min(MOST_RANGES, Runtime.getRuntime().availableProcessors());
    boolean splits =
        relation.hasPlainCondition() && snapshot.version() >= FIRST_VERSION_WITH_RANGE_SCANS;
    ranges = splits ? (int) Math.max(1, Math.min(worthwhile, possible)) : 1;
  }

  @Override
  public String description() {
    return "binary COPY from "
        + snapshot.endpoint().description()
        + (ranges > 1 ? ", in " + ranges + " ranges" : "");
  }

  @Override
  public Typing typing(ZoneId zone) {
    return new DuckDbTyping(new Conversions(zone, false));
  }

  @Override
  public Extract extract(Selection selection) {
    String query = selection.query(index -> sent(selection, index));
    // An index finds a cursor's rows, and would be searched again for each range.
    if (ranges > 1 && selection.cursor().isEmpty()) {
      openHelpers();
    }
    List<Snapshot> readers = Stream.concat(Stream.of(snapshot), helpers.stream()).toList();
    List<BatchStream> streams =
        IntStream.range(0, readers.size())
            .mapToObj(
                i -> new BatchStream(readers.get(i), query + pages(i, readers.size()), selection))
            .toList();
    extract =
        Optional.of(
            new BatchExtract(
                selection.readings().stream().map(Reading::as).toList(), streams, progress));
    return extract.get();
  }

  private static String sent(Selection selection, int index) {
    ColumnType type = selection.column(index).type();
    PostgresColumn source = selection.source(index);
    if (type.kind() == Kind.DECIMAL && source.attribute().type().kind() == Kind.DECIMAL) {
      // The decoder refuses what does not fit, so the server need not look.
      return source.conversion(type).value();
    }
    return Wire.of(type) == Wire.TEXT
        ? PostgresType.cast(selection.value(index), "text")
        : selection.value(index);
  }

  private void openHelpers() {
    if (!snapshot.holds("has_function_privilege('pg_export_snapshot()', 'execute')")) {
      return;
    }
    String exported = Quote.literal(snapshot.text("select pg_export_snapshot()"));
    try {
      while (helpers.size() < ranges - 1) {
        Snapshot helper = snapshot.openAnother(snapshot.endpoint());
        try {
          helper.execute(
              "set transaction snapshot "
                  + exported
                  + "; "
                  + Snapshot.IMPATIENT
                  + "; "
                  + relation.probe());
        } catch (RunFailure e) {
          helper.close();
          throw e;
        }
        helpers.add(helper);
      }
    } catch (RunFailure e) {
      // No connection is left, or a balancer chose another server. Fewer ranges read the same rows.
      snapshot.cancellation().check();
    }
  }

  /** The first and the last range are open, so together they cover the table whatever its size. */
  private String pages(int range, int count) {
    long pages = relation.storage().map(Relation.Storage::pagesOfLargest).orElse(0L);
    return (range == 0 ? "" : " and ctid >= '(" + pages * range / count + ",0)'")
        + (range == count - 1 ? "" : " and ctid < '(" + pages * (range + 1) / count + ",0)'");
  }

  @Override
  public Optional<RunFailure> failure() {
    return extract.flatMap(BatchExtract::failure);
  }

  @Override
  public void close() {
    helpers.forEach(Snapshot::close);
    extract.ifPresent(BatchExtract::release);
  }
}
