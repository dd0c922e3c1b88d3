package dev.loadlock.app.json;

import dev.loadlock.control.service.Inspection;
import dev.loadlock.core.drift.DriftReport;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.review.CommonValue;
import dev.loadlock.core.review.HeldDiff;
import dev.loadlock.core.targets.FailedRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An inspection, as maps, lists and scalars. */
public final class ReviewDocuments {
  private ReviewDocuments() {}

  public static Map<String, Object> inspection(Inspection inspection) {
    Optional<HeldDiff> difference = inspection.difference();
    return Documents.object(
        "run",
        Documents.run(inspection.run()),
        "held_until",
        inspection.preview().map(preview -> preview.held().until()),
        "approvable",
        inspection.obstacle().isEmpty(),
        "obstacle",
        inspection.obstacle().map(Problem::toString),
        "attempt",
        inspection.run().attempt(),
        "offending",
        inspection.offenders().total(),
        "key",
        inspection.preview().map(preview -> preview.held().key()).orElse(List.of()),
        "added",
        difference.map(HeldDiff::added),
        "changed",
        difference.map(HeldDiff::changed),
        "removed",
        difference.map(HeldDiff::removed),
        "unchanged",
        difference.map(HeldDiff::unchanged),
        "quarantined",
        difference.map(HeldDiff::quarantined),
        "changed_columns",
        difference.map(HeldDiff::changedColumns).orElse(Map.of()),
        "column_changes",
        difference.map(HeldDiff::columnChanges).orElse(List.of()),
        "clusters",
        difference.map(HeldDiff::clusters).orElse(List.of()).stream()
            .map(ReviewDocuments::cluster)
            .toList(),
        "drift",
        inspection.drift().map(ReviewDocuments::drift),
        "samples",
        samples(
            difference
                .map(HeldDiff::samples)
                .orElse(new HeldDiff.Samples(List.of(), List.of(), List.of(), List.of())),
            inspection.offenders()));
  }

  private static Map<String, Object> drift(DriftReport report) {
    return Documents.object(
        "causes",
            report.causes().stream()
                .map(
                    cause ->
                        Documents.object(
                            "rule",
                            cause.rule(),
                            "columns",
                            cause.columns(),
                            "likely_cause",
                            cause.explanation()))
                .toList(),
        "columns",
            report.columns().stream()
                .map(
                    column ->
                        Documents.object(
                            "name",
                            column.name(),
                            "usual",
                            column.usual(),
                            "staged",
                            column.staged(),
                            "drifted",
                            report.isFlagged(column.name())))
                .toList());
  }

  private static Map<String, Object> cluster(CommonValue cluster) {
    return Documents.object(
        "column",
        cluster.column(),
        "relation",
        cluster.relation(),
        "value",
        cluster.value(),
        "rows",
        cluster.rows(),
        "summary",
        cluster.describe());
  }

  private static Map<String, Object> samples(HeldDiff.Samples samples, FailedRows offenders) {
    List<String> columns = samples.columns();
    return Documents.object(
        "added", rows(columns, samples.added()),
        "changed",
            samples.changed().stream()
                .map(
                    change ->
                        Documents.object(
                            "before",
                            row(columns, change.before()),
                            "after",
                            row(columns, change.after())))
                .toList(),
        "removed", rows(columns, samples.removed()),
        "offending", rows(offenders.columns(), offenders.rows()));
  }

  private static List<Map<String, Object>> rows(
      List<String> columns, List<List<@Nullable String>> rows) {
    return rows.stream().map(row -> row(columns, row)).toList();
  }

  private static Map<String, Object> row(List<String> columns, List<@Nullable String> cells) {
    Map<String, Object> row = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      row.put(columns.get(i), Optional.ofNullable(cells.get(i)));
    }
    return row;
  }
}
