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

  /** Describes where rows go once they have left their source, for {@code plan}. */
  String route();

  /** Describes what a reader can see while a run publishes, where that is not simply one commit. */
  default Optional<String> readers(TableName table) {
    return Optional.empty();
  }

  /** Returns why this target cannot hold a table that is written this way, as a clause. */
  default Optional<String> obstacleTo(Strategy strategy) {
    return Optional.empty();
  }

  /**
   * Returns a source that this target's own engine reads, or the given one if the engine cannot.
   */
  default Source reading(Source source) {
    return source;
  }

  /** Returns a warning for {@code plan}, if these rows cannot take the target's fast route. */
  default Optional<String> detour(Survey survey) {
    return Optional.empty();
  }

  /** Returns whether this target follows {@code partition_by}. */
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

  /**
   * Returns this target's limits on the embedded engine, which also apply when a source is
   * surveyed.
   */
  default Map<String, String> engineSettings() {
    return Map.of();
  }

  /** Returns the most bytes of UTF-8 that a column's name may have. */
  int longestName();

  /** Returns the names that the engine keeps for columns of its own. */
  default Set<String> reservedNames() {
    return Set.of();
  }

  /**
   * Returns the type of a new column for values of this type: the same, unless the engine lacks it.
   */
  default ColumnType storedType(ColumnType offered) {
    return offered;
  }

  /**
   * Returns the type in which to read a source column for a stored one. Where the two differ,
   * staging converts the values, and fails if that would alter one.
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

  /** Lets claims reuse open files and connections until the registration is closed. */
  default Cancellation.Registration keepOpen() {
    return () -> {};
  }

  /** Reads a table's state, without changing or creating anything. */
  TableState describe(TableName table, LockWait lockWait);

  /** Returns what {@link Claim#past} does, without a claim. The table must exist. */
  RunHistory past(
      TableName table, Optional<String> sourceSystem, LocalDate date, LockWait lockWait);

  /** Fails unless {@code where} is one condition over these columns. */
  void verifyFilter(String where, List<Column> columns);

  /** Fails unless these measures could be taken of rows with these columns. Changes nothing. */
  void verifyMeasures(
      TableName table, List<Column> columns, Set<Measure> measures, LockWait lockWait);

  /**
   * Returns the commits that an attempt made. The target must guarantee that a commit which is
   * absent did not happen and never will.
   */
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
