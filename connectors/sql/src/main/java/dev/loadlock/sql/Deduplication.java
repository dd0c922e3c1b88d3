package dev.loadlock.sql;

import dev.loadlock.core.source.Extract;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.target.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes out of a stage the rows that the table has already, or that a newer one outdates. */
record Deduplication(SqlStage stage) {
  long dropStored(String cursorColumn, List<String> identity) {
    Set<String> stored =
        stage.claim.state().columns().stream().map(Column::name).collect(Collectors.toSet());
    if (!stored.contains(cursorColumn)) {
      return 0;
    }
    String cursor = stage.conditions().ordered(cursorColumn);
    String candidates =
        "(select * from %s stored where %s is null or %s >= (select min(%s) from %s))"
            .formatted(stage.storedRows(), cursor, cursor, cursor, stage.stage());
    if (stage.count(candidates) == 0) {
      return 0;
    }
    List<String> compared = identity.stream().filter(stored::contains).toList();
    List<String> late =
        compared.stream()
            .filter(name -> !name.equals(cursorColumn) && isNewerThanSome(name, candidates))
            .toList();
    return stage.rebuild(rewrites().withoutStored(candidates, compared, late));
  }

  /**
   * A row that was stored before a column came has NULL there, where its source now has a value.
   */
  private boolean isNewerThanSome(String column, String storedRows) {
    ColumnOrigin origin = stage.request.shape().origins().get(column);
    return origin != null
        && origin.addedLater()
        && stage.session.number(
                "select count(*) - count(%s) from %s stored"
                    .formatted(Quote.identifier(column), storedRows))
            > 0;
  }

  long keepNewest(
      List<String> key, Optional<String> newestBy, Map<String, Set<Integer>> absentFrom) {
    List<String> order = new ArrayList<>(newestBy.stream().toList());
    if (stage.request.keepsFileColumn()) {
      order.add(Extract.FILE_COLUMN);
    }
    String stored =
        stage.request.write() instanceof Write.Upsert ? stage.storedRows() : stage.emptyStage();
    return stage.rebuild(rewrites().newest(stored, key, order, absentFrom));
  }

  private StageRewrites rewrites() {
    return new StageRewrites(
        stage.conditions(),
        stage.stage(),
        stage.stagedColumns().stream().map(Column::name).toList());
  }
}
