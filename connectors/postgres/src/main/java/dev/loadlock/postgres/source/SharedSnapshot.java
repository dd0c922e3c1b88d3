package dev.loadlock.postgres.source;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.Reading;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.sharing.Fetched;
import dev.loadlock.sql.sharing.JdbcAccess;
import dev.loadlock.sql.sharing.Partition;
import dev.loadlock.sql.sharing.SharedTable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A survey's snapshot, exported to connections that each read a range of the table's pages. */
final class SharedSnapshot implements SharedTable {
  private static final String OTHER_SERVER = "loadlock.other_server";
  private static final Pattern TOTAL_COST = Pattern.compile("\\(cost=[\\d.]+\\.\\.([\\d.]+) ");

  private final Snapshot snapshot;
  private final Relation relation;
  private final PostgresSurvey survey;
  private @Nullable Export export;
  private Optional<Selection> selection = Optional.empty();

  private record Export(String name, String serverStart) {}

  SharedSnapshot(Snapshot snapshot, Relation relation, PostgresSurvey survey) {
    this.snapshot = snapshot;
    this.relation = relation;
    this.survey = survey;
  }

  @Override
  public Survey survey() {
    return survey;
  }

  @Override
  public Optional<String> obstacle() {
    return snapshot.canExport()
        ? snapshot.endpoint().obstacleToSharing()
        : Optional.of("the role may not call pg_export_snapshot()");
  }

  @Override
  public JdbcAccess access() {
    return snapshot.endpoint().access(snapshot.lockMillis());
  }

  @Override
  public Partition probe() {
    return new Partition(setup(), "select cast(1 as bigint) as " + Partition.column(0));
  }

  private String setup() {
    if (export == null) {
      export =
          new Export(
              snapshot.text("select pg_export_snapshot()"),
              snapshot.text("select pg_postmaster_start_time()"));
    }
    // Another server may have a snapshot of the same name, but did not start at the same moment.
    return String.join(
        "; ",
        Snapshot.BEGIN,
        "set transaction snapshot " + Quote.literal(export.name()),
        snapshot.limits("local"),
        PostgresEndpoint.spellingSettings("local"),
        "select case when pg_postmaster_start_time() <> %s then current_setting('%s') end"
            .formatted(Quote.literal(export.serverStart()), OTHER_SERVER));
  }

  @Override
  public boolean missesSurvey(String words) {
    // The name is quoted in every language that the server may speak.
    return words.contains(OTHER_SERVER) || (export != null && words.contains(export.name()));
  }

  @Override
  public String partitioning() {
    int count = mostRanges();
    return count == 1 ? "in one partition" : "in up to " + count + " partitions of one snapshot";
  }

  private int mostRanges() {
    return PageRanges.worthwhile(snapshot, relation, snapshot.endpoint().mostPartitions());
  }

  @Override
  public Fetched fetched(Reading reading) {
    ColumnType type = reading.as().type();
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> new Fetched(type, Fetched.Form.TICKS);
      case TIME, UUID, JSON, NATIVE -> new Fetched(ColumnType.TEXT, Fetched.Form.ITSELF);
      default -> new Fetched(type, Fetched.Form.ITSELF);
    };
  }

  @Override
  public List<Partition> partitions(List<Reading> readings, Optional<CursorRange> range) {
    Selection chosen = survey.select(readings, range);
    selection = Optional.of(chosen);
    String query = chosen.query(index -> sent(chosen, index) + " as " + Partition.column(index));
    int count = mostRanges();
    if (count > 1 && chosen.cursor().isPresent()) {
      // An index may find a cursor's rows at once, and would be searched again for each range.
      count = (int) Math.max(1, Math.min(count, cost(query) / PageRanges.FEWEST_PAGES));
    }
    String prepared = Filter.withoutParameters(query);
    return PageRanges.conditions(relation, count).stream()
        .map(pages -> new Partition(setup(), prepared + pages))
        .toList();
  }

  /** The planner's estimate, in which reading a page counts as one. */
  private double cost(String query) {
    Matcher cost = TOTAL_COST.matcher(snapshot.text("explain " + query));
    return cost.find() ? Double.parseDouble(cost.group(1)) : 0;
  }

  /** Dates leave as numbers, since a driver's own are in the Julian calendar and in its zone. */
  private String sent(Selection chosen, int index) {
    ColumnType type = fetched(chosen.readings().get(index)).type();
    String days = "(cast(%1$s as date) - date '1970-01-01')";
    String form =
        switch (type.kind()) {
          case DATE -> days;
          // Before version 14, a whole timestamp's epoch is a double, which drops microseconds.
          case TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ ->
              days
                  + " * 86400000000 + cast(date_part('epoch', cast(%1$s as time)) * 1000000 as bigint)";
          default -> PostgresType.cast("%1$s", PostgresType.spell(type));
        };
    return chosen.value(index, form::formatted);
  }

  @Override
  public Optional<RunFailure> explain(String words) {
    return selection.flatMap(chosen -> chosen.explain(words));
  }

  @Override
  public RunFailure unfit(Reading reading, Optional<String> value) {
    return new Selection(relation, List.of(reading), Optional.empty()).misfit(0);
  }
}
