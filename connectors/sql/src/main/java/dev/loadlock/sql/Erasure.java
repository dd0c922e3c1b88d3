package dev.loadlock.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadlock.core.check.Quarantine;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.measure.RowCondition;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.warehouse.TableKind;
import dev.loadlock.ports.review.Purge;
import dev.loadlock.ports.review.PurgeResult;
import dev.loadlock.sql.PurgeScope.Place;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Erases rows from a table and from its copies, in one commit. */
public final class Erasure {

  private final SqlKeptRows kept;
  private final Purge request;
  private final Workbench bench;
  private final SqlSession session;
  private final ClaimedTable claim;
  private final String condition;
  private final PurgeScope doomed;
  private @Nullable Fingerprints fingerprints;
  private long before;
  private long fromTable;

  Erasure(SqlKeptRows kept, Purge request) {
    this.kept = kept;
    this.request = request;
    // An engine's message may quote a cell, and this run is logged.
    bench = kept.bench.showingValues(false);
    session = bench.session();
    claim = kept.claim;
    condition = request.condition().sql();
    doomed = new PurgeScope(bench, request, claim.state());
  }

  /** Refuses a condition that the table's rows cannot be tested against. */
  public static void verify(Workbench bench, ClaimedTable claim, RowCondition condition) {
    try {
      if (claim.state().exists()) {
        RuleViolations.verify(
            bench.session(),
            condition,
            condition.sql(),
            bench.session().dialect().table(claim.table()));
      } else {
        RuleViolations.refuseUnsafeCalls(bench.session(), condition);
      }
    } catch (RunFailure e) {
      throw e.kind() == RunFailure.Kind.RETRYABLE
          ? e
          : RunFailure.refused(
              "The condition cannot be used on " + claim.table() + ". " + e.getMessage());
    }
  }

  /** Counts the table's rows that meet the condition. */
  public static long count(Workbench bench, ClaimedTable claim, RowCondition condition) {
    return claim.state().exists()
        ? bench
            .session()
            .number(
                "select count(*) from %s %s where %s"
                    .formatted(
                        bench.session().dialect().table(claim.table()),
                        RuleViolations.ROW,
                        condition.sql()))
        : 0;
  }

  PurgeResult run() {
    // This comes before the transaction, which a failed statement would end.
    Place table = place(claim.table());
    Map<String, Place> companions = new LinkedHashMap<>();
    companion(
            TableKind.historyOf(claim.table()),
            List.of(TableKind.KEY, TableKind.VALID_FROM, TableKind.VALID_TO))
        .ifPresent(place -> companions.put("its history", place));
    companion(Quarantine.tableOf(claim.table()), Quarantine.OWN_COLUMNS)
        .ifPresent(place -> companions.put("quarantine", place));
    Map<KeptEntry, Map<KeptEntry.Role, Place>> entries = new LinkedHashMap<>();
    for (KeptEntry entry : new KeptLog(session).of(claim.ledgerName())) {
      Map<KeptEntry.Role, Place> places = new EnumMap<>(KeptEntry.Role.class);
      entry.copies().forEach((role, copy) -> places.put(role, place(copy.table())));
      entries.put(entry, places);
    }
    claim.amend(
        session,
        () -> {
          kept.lock(request.record().attemptId());
          erase(table, companions, entries);
          request.eraseElsewhere();
          TableState state = claim.state();
          return new ClaimedTable.Amendment(
              request.record(),
              new TableShape(state.columns(), List.of(), state.origins()),
              state.checkpoint().afterPurge(before - fromTable));
        });
    return request.result(before, fromTable);
  }

  private void erase(
      Place table,
      Map<String, Place> companions,
      Map<KeptEntry, Map<KeptEntry.Role, Place>> entries) {
    List<KeptEntry> useless =
        entries.keySet().stream()
            .filter(entry -> !canStay(entry, requireNonNull(entries.get(entry))))
            .toList();
    List<Place> copies = new ArrayList<>(companions.values());
    entries.forEach(
        (entry, places) -> copies.addAll(useless.contains(entry) ? List.of() : places.values()));
    useless.forEach(this::drop);
    useless.forEach(entries::remove);
    fingerprints = new Fingerprints(bench, claim.table(), entries.keySet());
    if (claim.state().exists()) {
      before = session.count(quoted(table));
      doomed.findWhatLeaves(table, copies);
    }
    Map<KeptEntry, Map<KeptEntry.Role, KeptEntry.Copy>> left = new LinkedHashMap<>();
    entries.forEach((entry, places) -> left.put(entry, erase(entry, places, table)));
    companions.forEach(
        (label, place) -> {
          request.erasedFrom(label, erase(place));
          if (!place.answers()) {
            request.partlyErased(place.table(), claim.table());
          }
        });
    if (claim.state().exists()) {
      fromTable = delete(table, condition);
    }
    KeptLog log = new KeptLog(session);
    left.forEach(
        (entry, remains) -> {
          log.delete(entry);
          log.add(entry.with(remains, requireNonNull(fingerprints).after(entry)));
        });
  }

  private boolean canStay(KeptEntry entry, Map<KeptEntry.Role, Place> places) {
    return claim.state().exists()
        && entry.purpose() != KeptEntry.Purpose.SPENT
        && places.entrySet().stream()
            .allMatch(
                copy ->
                    copy.getKey() == KeptEntry.Role.KEYS
                        ? !copy.getValue().columns().isEmpty()
                        : copy.getValue().answers());
  }

  private void drop(KeptEntry entry) {
    entry
        .copies()
        .values()
        .forEach(
            copy ->
                session.execute("drop table if exists " + session.dialect().table(copy.table())));
    new KeptLog(session).delete(entry);
    if (entry.purpose() != KeptEntry.Purpose.SPENT) {
      request.droppedWhole(
          entry.runId(), entry.purpose() == KeptEntry.Purpose.HELD ? "approved" : "undone");
    }
  }

  private Map<KeptEntry.Role, KeptEntry.Copy> erase(
      KeptEntry entry, Map<KeptEntry.Role, Place> places, Place table) {
    Map<KeptEntry.Role, Long> erased = new EnumMap<>(KeptEntry.Role.class);
    Optional.ofNullable(places.get(KeptEntry.Role.KEYS))
        .ifPresent(
            keys ->
                erased.put(
                    KeptEntry.Role.KEYS,
                    eraseKeys(
                        entry, keys, requireNonNull(places.get(KeptEntry.Role.BEFORE)), table)));
    Map<KeptEntry.Role, KeptEntry.Copy> left = new EnumMap<>(KeptEntry.Role.class);
    places.forEach(
        (role, place) -> {
          if (role != KeptEntry.Role.KEYS) {
            erased.put(role, erase(place));
            request.erasedFrom(
                entry.purpose() == KeptEntry.Purpose.HELD ? "held rows" : "undo",
                requireNonNull(erased.get(role)));
          }
          left.put(
              role,
              new KeptEntry.Copy(
                  place.table(),
                  entry.copy(role).orElseThrow().rows() - requireNonNull(erased.get(role))));
        });
    return left;
  }

  /**
   * Erases keys from an undo entry. Otherwise undo would take a row whose earlier version is erased
   * for one that the run added, and delete it.
   */
  private long eraseKeys(KeptEntry entry, Place keys, Place images, Place table) {
    Region region = UndoRecord.of(entry).region(bench, entry.copies()).orElseThrow();
    List<String> key = region.write().joinKey().orElseThrow();
    long erased = keys.answers() ? delete(keys, condition) : 0;
    if (!table.columns().containsAll(region.columns())) {
      return erased;
    }
    String hasKey = region.conditions().sameKey("stored", "listed", key);
    String some = "exists (select 1 from %s stored where %s and %s)";
    // Where several rows share a key, it goes with the last of them.
    String noneStays =
        region.write().updates()
            ? ""
            : Stream.of(table, images)
                .map(
                    place ->
                        " and not "
                            + some.formatted(
                                quoted(place), hasKey, "not coalesce(" + condition + ", false)"))
                .collect(joining());
    for (Place place : List.of(table, images)) {
      for (String test : doomed.tests(place)) {
        erased +=
            session.execute(
                "delete from %s as listed where %s%s"
                    .formatted(
                        quoted(keys), some.formatted(quoted(place), hasKey, test), noneStays));
      }
    }
    return erased;
  }

  private long erase(Place place) {
    return doomed.tests(place).stream().mapToLong(test -> delete(place, test)).sum();
  }

  private long delete(Place place, String test) {
    String rows = quoted(place) + " stored where " + test;
    Optional<List<String>> values = doomed.valuesIfAny(place, test);
    if (values.isEmpty()) {
      return 0;
    }
    request.saw(values.get());
    requireNonNull(fingerprints).erasing(place.table(), test);
    long deleted =
        session.execute("delete from %s as stored where %s".formatted(quoted(place), test));
    if (session.number("select count(*) from " + rows) > 0) {
      throw new RunFailure(
          "A trigger on "
              + place.table()
              + " keeps rows from being deleted. Disable it while you purge.");
    }
    return deleted;
  }

  /** Returns empty unless the table is Loadlock's, as its own columns show. */
  private Optional<Place> companion(TableName table, List<Column> own) {
    boolean isTable =
        session
            .list(session.dialect().columnsOfAnyRelation(table), row -> row.getString(3))
            .containsAll(own.stream().map(Column::name).toList());
    return isTable ? Optional.of(place(table)) : Optional.empty();
  }

  private Place place(TableName table) {
    return doomed.place(table, bench.columnsOf(table));
  }

  private String quoted(Place place) {
    return session.dialect().table(place.table());
  }
}
