package dev.loadlock.spark.target;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.Partition;
import dev.loadlock.core.target.CommitUnknown;
import dev.loadlock.core.target.Journal;
import dev.loadlock.spark.connect.ClusterSession;
import dev.loadlock.spark.iceberg.IcebergTable;
import dev.loadlock.spark.iceberg.Lineage;
import dev.loadlock.spark.iceberg.Sight;
import dev.loadlock.spark.iceberg.Stamp;
import dev.loadlock.spark.iceberg.TableSchema;
import dev.loadlock.spark.ledger.Contents;
import dev.loadlock.spark.ledger.Names;
import dev.loadlock.spark.ledger.Route;
import dev.loadlock.spark.ledger.Sequel;
import dev.loadlock.spark.ledger.Standing;
import dev.loadlock.spark.ledger.TableLedger;
import dev.loadlock.spark.ledger.UndoPoint;
import dev.loadlock.spark.ledger.Version;
import dev.loadlock.sql.Ledger;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One commit to a table. Its version is proposed in the ledger, its rows are written to a working
 * copy, and one statement shows them on main. What follows that, any later run can finish.
 */
final class Publication {
  private final SparkClaim claim;
  private final IcebergTable table;
  private final Standing from;
  private final Route route;
  private final String id;
  private final List<Column> columns;
  private final boolean showValues;

  /** What the commit's version says, and the line that it adds to this journal. */
  record Entry(
      Contents contents,
      Ledger.Dimension dimension,
      List<UndoPoint> undo,
      Journal earlier,
      Journal.Line line,
      List<Sequel> sequels,
      OptionalLong runId) {}

  /** {@code columns} are the table's afterwards. */
  Publication(
      SparkClaim claim, Route.Way way, String work, List<Column> columns, boolean showValues) {
    this.claim = claim;
    this.showValues = showValues;
    claim.finish();
    table = claim.table();
    from = claim.standing();
    id = (from.generation() + 1) + "_" + Names.random();
    route =
        new Route(
            way,
            work,
            from.sight().snapshot(),
            table.cluster().id(),
            way == Route.Way.FAST_FORWARD
                ? TableSchema.added(from.sight().columns(), columns)
                : List.of());
    this.columns = columns;
  }

  String id() {
    return id;
  }

  /**
   * Commits.
   *
   * @param prepare fills the working copy, and is given what runs its last statement, an INSERT.
   *     Iceberg leaves the stamp off a DELETE of whole files
   */
  void commit(Entry entry, Consumer<Consumer<String>> prepare) {
    long undoable =
        entry.earlier().lines().stream()
            .filter(
                line ->
                    entry.undo().stream()
                        .anyMatch(point -> point.attemptId().equals(line.record().attemptId())))
            .mapToLong(Journal.Line::generation)
            .min()
            .orElse(entry.line().generation());
    Version version =
        new Version(
            id,
            entry.contents(),
            entry.dimension(),
            entry.undo(),
            entry.earlier().plus(entry.line()).pruned(undoable),
            route,
            entry.sequels());
    Map<String, String> stamp =
        new Stamp(id, route.base(), entry.contents().checkpoint().cursor(), follows(entry))
            .settings(version.record().attemptId(), entry.runId());
    ClusterSession cluster = table.cluster();
    try {
      if (route.way() == Route.Way.REWRITE || !route.added().isEmpty()) {
        verifyUnmoved(from.sight().columns());
      }
      from.ledger().propose(version);
      prepare.accept(insert -> cluster.with(stamp, () -> cluster.sql(showValues).execute(insert)));
      verifyUnmoved(route.way() == Route.Way.FAST_FORWARD ? columns : from.sight().columns());
      cluster.cancellation().check();
    } catch (RuntimeException e) {
      RunFailure failure = claim.explain(RunFailure.of(e));
      cluster.tidy(() -> abandon(table, from.ledger(), version));
      throw failure;
    }
    cluster.regardless(
        () -> {
          try {
            String snapshot = move(version, stamp);
            claim.advance(
                Standing.at(new Sight(columns, snapshot), from.ledger(), version, snapshot));
          } catch (RuntimeException e) {
            cluster.retire();
            throw new CommitUnknown(claim.explain(RunFailure.of(e)));
          }
          claim.finishOrWarn();
        });
  }

  /** For a purge, where undo and approval start from, as far as no other writer has come since. */
  private List<String> follows(Entry entry) {
    if (entry.line().kind() != Journal.Kind.PURGE || route.base().isEmpty()) {
      return List.of();
    }
    Lineage lineage = table.lineage(route.base());
    return Stream.concat(
            entry.undo().stream().map(UndoPoint::version),
            from.ledger().held().stream().map(rows -> rows.seen().snapshot()))
        .filter(start -> !start.isEmpty() && lineage.isUndisturbedSince(start))
        .toList();
  }

  /** Iceberg would bring back the rows of a commit that someone has rolled back. */
  private void verifyUnmoved(List<Column> expected) {
    if (!table.look().equals(new Sight(expected, route.base()))) {
      throw claim.overtaken();
    }
  }

  /** Returns main's new snapshot. */
  private String move(Version version, Map<String, String> stamp) {
    IcebergTable work = claim.copies().aside(route.work());
    return switch (route.way()) {
      case FAST_FORWARD -> unlessRaced(table.fastForward(route.work()));
      case RESET -> unlessRaced(table.setMainTo(route.work()));
      case CREATE -> {
        String snapshot = work.look().snapshot();
        table.createNamespace();
        work.renameTo(table.name());
        yield snapshot;
      }
      case REWRITE -> rewrite(work, stamp);
      case DROP -> {
        table.renameTo(work.name());
        if (!work.look().snapshot().equals(route.base())) {
          work.renameTo(table.name());
          throw claim.overtaken();
        }
        yield "";
      }
      case NOTE -> {
        from.ledger().land(version, "");
        yield "";
      }
    };
  }

  /**
   * No procedure takes the snapshot that it expects, so what happened since the last look is put
   * right now.
   */
  private String unlessRaced(IcebergTable.Move move) {
    if (!move.from().equals(route.base())
        && !move.from().equals(move.to())
        && !move.from().isEmpty()) {
      table.setMainToSnapshot(move.from());
      throw claim.overtaken();
    }
    return move.to();
  }

  private String rewrite(IcebergTable work, Map<String, String> stamp) {
    List<Partition> kept = work.schema().partitions();
    OptionalLong before = table.revision();
    verifyUnmoved(from.sight().columns());
    table
        .cluster()
        .with(
            stamp,
            () -> {
              table.schema().replaceWith("select * from " + work.quoted(), kept, showValues);
              return true;
            });
    OptionalLong after = table.revision();
    if (before.isPresent() && after.orElse(0) > before.getAsLong() + 1) {
      claim.warn(
          "Someone else committed to %s while this run rewrote it to change a column's type, and Iceberg let the rewrite overwrite that. Repeat that commit."
              .formatted(table.name()));
    }
    return table.lineage(table.look().snapshot()).lastStamped().orElseThrow().snapshot();
  }

  /** Takes back what a commit that can no longer happen had prepared. */
  static void abandon(IcebergTable table, TableLedger ledger, Version version) {
    Route route = version.route();
    if (route.way() != Route.Way.DROP && route.way() != Route.Way.NOTE) {
      new Copies(table).drop(route.work());
    }
    version.undo().stream()
        .filter(point -> point.version().equals(version.id()))
        .forEach(point -> point.branch().ifPresent(table::dropBranch));
    if (!route.added().isEmpty()) {
      // A run that races this one may have added the same columns, and be filling them.
      Standing now = Standing.read(table);
      if (now.sight().snapshot().equals(route.base())
          && now.open().stream().allMatch(open -> open.id().equals(version.id()))) {
        table.schema().dropColumns(route.added());
      }
    }
    ledger.forget(List.of(version), List.of());
  }
}
