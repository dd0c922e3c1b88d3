package dev.loadlock.core.targets;

import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.history.RunHistory;
import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.source.SurveyRequest;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.warehouse.ParsedQuery;
import dev.loadlock.core.warehouse.Query;
import dev.loadlock.core.write.Strategy;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A place that holds tables. Unless asked to, it keeps nothing open between calls but the claims
 * that it has handed out. Every failure is a {@code RunFailure}, retryable if a lock or a
 * connection caused it.
 */
public interface Target {
  /** Names the place, without secrets. Runs are tied to their target by it. */
  String description();

  /** Where rows go once they have left their source, for {@code plan}. */
  String route();

  /** What a reader can see while a run publishes, where that is not simply one commit. */
  default Optional<String> readers(TableName table) {
    return Optional.empty();
  }

  /** Why it cannot hold a table that is written this way, as a clause. */
  default Optional<String> obstacleTo(Strategy strategy) {
    return Optional.empty();
  }

  /** The source of a lake table as this target reads it, if its own engine can. */
  default Source reading(Source source) {
    return source;
  }

  /** A warning for {@code plan}, if these rows cannot take the target's fast route. */
  default Optional<String> detour(Survey survey) {
    return Optional.empty();
  }

  /** Whether it follows {@code partition_by}. */
  default boolean hasPartitions() {
    return false;
  }

  /**
   * Returns each guarantee that is weaker here than in a database, as a sentence for {@code plan}.
   *
   * @param history the table of the load's versions, if it keeps one
   * @param quarantine the table of the rows that fail its checks, if it keeps one
   */
  default List<String> caveats(Optional<TableName> history, Optional<TableName> quarantine) {
    return List.of();
  }

  /** What binds the embedded engine here, and so must bind one that surveys a source for it. */
  default Map<String, String> engineSettings() {
    return Map.of();
  }

  /** The most bytes of UTF-8 that a column's name may have. */
  int longestName();

  /** Names that the engine keeps for columns of its own. */
  default Set<String> reservedNames() {
    return Set.of();
  }

  /** The type of a new column for values of this type: the same, unless the engine lacks it. */
  default ColumnType storedType(ColumnType offered) {
    return offered;
  }

  /**
   * The type in which to read a source column for a stored one. Where the two differ, staging
   * converts the values, and fails if that would alter one.
   *
   * @param offered the source's own type, which may take it a scan to find
   */
  default ColumnType readType(ColumnType stored, Supplier<ColumnType> offered) {
    return stored;
  }

  /**
   * Claims a table among loaders. A target with locks makes others wait; one without lets them all
   * stage, and the generation decides at publishing. Removes stages that a crash left behind.
   */
  Claim claim(TableName table, LockWait lockWait);

  /** Until the registration ends, a claim may leave things open for one that follows at once. */
  default Cancellation.Registration keepOpen() {
    return () -> {};
  }

  /** What is known of a table, without changing or creating anything. */
  TableState describe(TableName table, LockWait lockWait);

  /** As {@link Claim#past}, of a table that exists. */
  RunHistory past(
      TableName table, Optional<String> sourceSystem, LocalDate date, LockWait lockWait);

  /** Fails unless {@code where} is one condition over these columns. */
  void verifyFilter(String where, List<Column> columns);

  /** Fails unless these measures could be taken of rows with these columns. Changes nothing. */
  void verifyMeasures(
      TableName table, List<Column> columns, Set<Measure> measures, LockWait lockWait);

  /** The commits that an attempt made. One that is absent did not happen and never will. */
  List<CommitRecord> commits(String attemptId, LockWait lockWait);

  /** Runs one query that changes nothing, and refuses any other statement. */
  void query(String sql, LockWait lockWait, QueryResults results);

  /** Reads each transformation's SQL without running it. The tables need not exist. */
  List<ParsedQuery> parse(List<String> queries);

  /**
   * Learns a query's columns, and refuses anything but one query. Its extract is {@link
   * Extract.InTarget}.
   */
  Survey survey(Query query, SurveyRequest request);
}
