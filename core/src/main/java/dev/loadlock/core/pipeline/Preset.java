package dev.loadlock.core.pipeline;

import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.Strategy;
import dev.loadlock.core.project.WriteSettings;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.schema.Layout;
import dev.loadlock.core.schema.LayoutBuilder;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.StoredCursor;
import dev.loadlock.core.target.TableState;
import dev.loadlock.core.target.Write;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A named strategy, as the rows that a run stages and what it does with them.
 *
 * @param sourceKey the source's primary key, where an append needs a key and the load sets none
 */
record Preset(
    WriteSettings settings,
    Coverage coverage,
    Layout layout,
    Optional<CursorWindow> cursor,
    List<String> sourceKey) {
  static Preset of(
      Load load,
      Survey survey,
      TableState state,
      Optional<StoredCursor> storedCursor,
      RunParameters parameters,
      ZoneId zone) {
    WriteSettings settings = load.settings().write();
    Coverage coverage = Coverage.of(settings, parameters);
    LayoutBuilder.Types types =
        parameters.fullRefresh() ? LayoutBuilder.Types.CHOOSE_AGAIN : LayoutBuilder.Types.KEEP;
    Layout layout = LayoutBuilder.build(load, survey, state, types);
    Optional<CursorWindow> cursor =
        settings
            .cursor()
            .map(
                c ->
                    CursorWindow.of(c, layout, coverage, parameters, storedCursor, zone)
                        .showingValues(load.settings().showValues()));
    if (survey.rows().orElse(1) > 0) {
      cursor.ifPresent(CursorWindow::verifySteps);
    }
    boolean needsKey =
        settings.strategy() == Strategy.APPEND
            && cursor.isPresent()
            && settings.uniqueKey().isEmpty();
    Preset preset =
        new Preset(
            settings,
            coverage,
            layout,
            cursor,
            needsKey ? layout.loadedAs(survey.primaryKey()) : List.of());
    if (coverage != Coverage.EVERYTHING) {
      layout
          .shape()
          .retypedFrom(state.columns())
          .forEach(column -> preset.verifyMeaningSurvives(column, state, load.table()));
    }
    return preset;
  }

  /**
   * A stored value may convert and convert back, yet no longer equal what the source gives for it.
   */
  private void verifyMeaningSurvives(Column retyped, TableState state, TableName table) {
    ColumnType old = state.columns().get(layout.shape().columns().indexOf(retyped)).type();
    ColumnOrigin origin = state.origins().get(retyped.name());
    boolean movesInTime =
        Stream.of(old, retyped.type()).anyMatch(ColumnType.TIMESTAMPTZ::equals)
            && !retyped.type().equals(ColumnType.TEXT);
    boolean isRespelled =
        retyped.type().equals(ColumnType.TEXT)
            && !old.isInteger()
            && comparedColumns().contains(retyped.name());
    if ((origin == null || origin.typed()) && (movesInTime || isRespelled)) {
      throw new RunFailure(
          "The column %s of %s cannot change from %s to %s, since its stored values would no longer match the source's. Load everything again with --full-refresh."
              .formatted(retyped.name(), table, old, retyped.type()));
    }
  }

  /** The columns by which a run recognises a stored row. */
  List<String> comparedColumns() {
    boolean wholeRows =
        settings.strategy() == Strategy.APPEND && cursor.isPresent() && uniqueKey().isEmpty();
    return Stream.of(
            cursor.map(window -> window.column().name()).stream().toList(),
            wholeRows ? layout.shape().loaded() : uniqueKey(),
            layout.names(settings.replaceKey()))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  Write write() {
    if (coverage == Coverage.EVERYTHING) {
      return new Write.ReplaceTable();
    }
    return switch (settings.strategy()) {
      case REPLACE -> new Write.ReplaceTable();
      case APPEND -> new Write.Insert();
      case MERGE -> new Write.Upsert(uniqueKey());
      case DELETE_INSERT ->
          settings.replaceKey().isEmpty()
              ? new Write.ReplaceRange(cursor.orElseThrow().pending())
              : new Write.ReplaceKeys(layout.names(settings.replaceKey()));
    };
  }

  List<String> uniqueKey() {
    return sourceKey.isEmpty() ? layout.names(settings.uniqueKey()) : sourceKey;
  }

  /** Merge needs each key once, also when it refreshes the whole table. */
  Optional<Measure> repeatedMergeKeys() {
    return settings.strategy() == Strategy.MERGE
        ? Optional.of(new Measure.RepeatedKeys(uniqueKey(), Measure.NullParts.MATCH))
        : Optional.empty();
  }
}
