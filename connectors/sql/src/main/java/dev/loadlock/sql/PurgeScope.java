package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.measure.RowCondition;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.warehouse.TableKind;
import dev.loadlock.ports.review.Purge;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which rows a purge erases: those that meet its condition, and every other version of a row
 * that leaves the table.
 */
public final class PurgeScope {
  private static final int MOST_ROWS_TOLD = 1_000;

  private final Workbench bench;
  private final SqlSession session;
  private final List<String> key;
  private final String condition;
  private final List<Column> identity;
  private Optional<String> gone = Optional.empty();

  /** {@code answers} is false if the condition cannot be evaluated on the table. */
  public record Place(TableName table, List<Column> columns, boolean answers) {}

  public PurgeScope(Workbench bench, Purge request, TableState state) {
    this(bench, request.condition(), request.key(), state);
  }

  PurgeScope(Workbench bench, RowCondition condition, List<String> key, TableState state) {
    this.bench = bench;
    this.key = key;
    session = bench.session();
    this.condition = condition.sql();
    identity =
        state.columns().stream()
            .filter(
                column ->
                    key.isEmpty()
                        ? state.origins().containsKey(column.name())
                        : key.contains(column.name())
                            || (column.equals(TableKind.SOURCE_SYSTEM)
                                && !state.origins().containsKey(column.name())))
            .toList();
  }

  /** Call it outside a transaction, which a failed statement would end. */
  public Place place(TableName table, List<Column> columns) {
    // The test is repeated, since a copy that fails it is dropped and one failure may be chance.
    boolean answers = takesCondition(table);
    return new Place(table, columns, answers || takesCondition(table));
  }

  private boolean takesCondition(TableName table) {
    try {
      session.list(
          "select 1 from %s stored where %s limit 0"
              .formatted(session.dialect().table(table), condition),
          row -> 1);
      return true;
    } catch (RunFailure e) {
      if (e.kind() == RunFailure.Kind.RETRYABLE) {
        throw e;
      }
      session.cancellation().check();
      return false;
    }
  }

  /** Returns values of the first rows that meet one of the {@link #tests}, as samples show them. */
  public List<String> values(Place place, String test) {
    return valuesIfAny(place, test).orElse(List.of());
  }

  /** Acts as {@link #values}, but is empty if no row meets the test. */
  Optional<List<String>> valuesIfAny(Place place, String test) {
    List<List<@Nullable String>> rows =
        session.texts(
            "select %s from %s stored where %s limit %d"
                .formatted(
                    place.columns().stream()
                        .map(column -> MeasureQueries.shortText(Quote.identifier(column.name())))
                        .collect(joining(", ")),
                    session.dialect().table(place.table()),
                    test,
                    MOST_ROWS_TOLD));
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(rows.stream().flatMap(List::stream).filter(Objects::nonNull).toList());
  }

  /** Notes the identities that match, here or in a copy, and that the table will not have. */
  public void findWhatLeaves(Place table, List<Place> copies) {
    if (identity.isEmpty()) {
      return;
    }
    Conditions conditions = new Conditions(session.dialect(), table.columns());
    List<String> parts = RuleViolations.parts(identity.size());
    String selection =
        IntStream.range(0, parts.size())
            .mapToObj(
                i ->
                    conditions.comparable("stored", identity.get(i).name()) + " as " + parts.get(i))
            .collect(joining(", "));
    // Rows without a key are not versions of one another.
    String keyed =
        key.stream()
            .map(part -> " and " + Quote.identifier(part) + " is not null")
            .collect(joining());
    String rows = "select %s from %s stored where %s";
    String matching =
        Stream.concat(Stream.of(table), key.isEmpty() ? Stream.empty() : copies.stream())
            .filter(place -> place.answers() && place.columns().containsAll(identity))
            .map(
                place ->
                    rows.formatted(
                        selection, session.dialect().table(place.table()), condition + keyed))
            .collect(joining(" union all "));
    String found = bench.scratch(matching);
    // Without the second test, the engine would hash every row that stays.
    String staying =
        rows.formatted(
            selection,
            session.dialect().table(table.table()),
            "not coalesce(" + condition + ", false) and " + isAmong(found, table).orElseThrow());
    gone = Optional.of(bench.scratch("select * from " + found + " except " + staying));
  }

  /** Returns the tests that erase a row {@code stored}. Run each alone, since an OR would loop. */
  public List<String> tests(Place place) {
    List<String> tests = new ArrayList<>(place.answers() ? List.of(condition) : List.of());
    gone.flatMap(identities -> isAmong(identities, place)).ifPresent(tests::add);
    return tests;
  }

  /** Tests that the row {@code stored} has one of these identities. Empty if it cannot tell. */
  private Optional<String> isAmong(String identities, Place place) {
    List<String> parts = RuleViolations.parts(identity.size());
    List<String> same = new ArrayList<>();
    for (int i = 0; i < identity.size(); i++) {
      Column part = identity.get(i);
      String erased = "gone." + parts.get(i);
      String cell = "stored." + Quote.identifier(part.name());
      if (place.columns().contains(part)) {
        same.add(
            session
                .dialect()
                .sameOrBothNull(erased, session.dialect().comparable(cell, part.type())));
      } else if (place.columns().stream().anyMatch(column -> column.name().equals(part.name()))) {
        same.add(
            session
                .dialect()
                .sameOrBothNull(
                    "cast(" + erased + " as varchar)", "cast(" + cell + " as varchar)"));
      }
    }
    return same.isEmpty() || (!key.isEmpty() && same.size() < identity.size())
        ? Optional.empty()
        : Optional.of(
            "exists (select 1 from %s gone where %s)"
                .formatted(identities, String.join(" and ", same)));
  }
}
