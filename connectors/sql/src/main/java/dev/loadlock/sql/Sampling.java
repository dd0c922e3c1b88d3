package dev.loadlock.sql;

import static java.util.Objects.requireNonNull;

import dev.loadlock.core.checkpoint.TableSignature;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.write.Slice;
import dev.loadlock.core.write.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the sample by which a later run recognises what a commit left. */
record Sampling(SqlStage stage, TableSignature.Request request) {
  private static final int NEWEST_ROWS = 1_000;
  private static final int MOST_ROWS_LOOKED_UP_AT_ONCE = 20 * NEWEST_ROWS;

  Optional<TableSignature.Sample> take(
      Slice slice, Write write, Optional<TableSignature.Sample> earlier) {
    List<String> compared =
        request.compared().equals(request.identity()) || !stage.mayAlterRows()
            ? request.compared()
            : request.identity();
    if (compared.isEmpty()) {
      return Optional.empty();
    }
    String rows = stage.rows(slice);
    String written = SqlStage.written(write, rows);
    if (write instanceof Write.ReplaceTable || !stage.claim.state().exists()) {
      return of(written, compared);
    }
    long count = stage.request.extract().isPresent() ? stage.count(written) : 0;
    boolean hasRows = count > 0;
    return (hasRows
            ? ofUnstored(written, count, write, compared)
            : Optional.<TableSignature.Sample>empty())
        .or(
            () ->
                earlier.filter(
                    sample ->
                        TableShape.lacking(sample.columns(), stage.columns).isEmpty()
                            && outlasts(
                                sample,
                                write,
                                rows,
                                hasRows ? Optional.of(written) : Optional.empty())))
        .or(() -> hasRows ? of(written, compared) : of(stage.survivors(write, rows), compared));
  }

  /** Returns whether the table will still have one of an earlier sample's rows. */
  private boolean outlasts(
      TableSignature.Sample sample, Write write, String rows, Optional<String> written) {
    return (!write.deletes() && !write.removes())
        || Stream.concat(written.stream(), Stream.of(stage.survivors(write, rows)))
            .anyMatch(
                part ->
                    new SqlStoredRows(stage.session, stage.conditions(), part).hasRowOf(sample));
  }

  /** The newest rows are mostly new, which spares looking up the keys of all the others. */
  private Optional<TableSignature.Sample> ofUnstored(
      String written, long count, Write write, List<String> compared) {
    if (count > MOST_ROWS_LOOKED_UP_AT_ONCE && write.joinKey().isPresent()) {
      Optional<TableSignature.Sample> sample =
          of(
              unstored(stage.bench.scratch(newest(written, NEWEST_ROWS)), write, compared),
              compared);
      if (sample.isPresent() && sample.get().hashes().size() == TableSignature.SAMPLE_ROWS) {
        return sample;
      }
    }
    return of(unstored(written, write, compared), compared);
  }

  private String newest(String rows, int limit) {
    String order =
        request.ages().isEmpty()
            ? ""
            : " order by " + stage.conditions().ordered(request.ages().get(0)) + " desc nulls last";
    return "select * from %s staged%s limit %d".formatted(rows, order, limit);
  }

  private String unstored(String written, Write write, List<String> compared) {
    if (write instanceof Write.Insert) {
      return written;
    }
    Conditions conditions = stage.conditions();
    Write scope = write.joinKey().<Write>map(Write.ReplaceKeys::new).orElse(write);
    String replaced =
        stage.bench.scratch(
            "select %s as %s from %s stored where %s"
                .formatted(
                    conditions.hash("stored", compared),
                    Conditions.HASH,
                    stage.storedRows(),
                    conditions.inScope(scope, "stored", written)));
    return "(select * from %s staged where not %s)"
        .formatted(written, conditions.isAmong(replaced, conditions.hash("staged", compared)));
  }

  private Optional<TableSignature.Sample> of(String rows, List<String> compared) {
    Conditions conditions = stage.conditions();
    Dialect dialect = conditions.dialect();
    List<Column> ages = columns(request.ages());
    List<String> selection =
        new ArrayList<>(
            List.of(
                "cast(" + conditions.hash("newest", compared) + " as varchar)", probe(dialect)));
    for (Column age : ages) {
      for (String end : List.of("min", "max")) {
        selection.add(
            dialect.text(end + "(" + conditions.ordered(age.name()) + ") over ()", age.type()));
      }
    }
    List<List<@Nullable String>> found =
        stage.session.texts(
            "select %s from (%s) newest"
                .formatted(String.join(", ", selection), newest(rows, TableSignature.SAMPLE_ROWS)));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    List<@Nullable String> first = found.get(0);
    List<TableSignature.Span> spans = new ArrayList<>();
    for (int i = 0; i < ages.size(); i++) {
      String lowest = first.get(2 + 2 * i);
      if (lowest != null) {
        spans.add(
            new TableSignature.Span(ages.get(i), lowest, requireNonNull(first.get(3 + 2 * i))));
      }
    }
    return Optional.of(
        new TableSignature.Sample(
            columns(compared),
            found.stream().map(row -> requireNonNull(row.get(0))).sorted().toList(),
            requireNonNull(first.get(1)),
            spans));
  }

  private List<Column> columns(List<String> names) {
    return names.stream().map(name -> new Column(name, stage.conditions().typeOf(name))).toList();
  }

  /** Returns the engine's hash of some constants, as text. */
  static String probe(Dialect dialect) {
    return "cast(%s as varchar)"
        .formatted(
            dialect.hash(
                List.of("cast('a text that is not short' as varchar)", "cast(1 as bigint)")));
  }
}
