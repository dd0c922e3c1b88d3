package dev.loadlock.core.pipeline;

import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.Strategy;
import dev.loadlock.core.project.WriteSettings;
import dev.loadlock.core.schema.Layout;
import dev.loadlock.core.schema.LayoutBuilder;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.target.StoredCursor;
import dev.loadlock.core.target.TableState;
import dev.loadlock.core.target.Write;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** A named strategy, as the rows that a run stages and what it does with them. */
record Preset(
    WriteSettings settings, Coverage coverage, Layout layout, Optional<CursorWindow> cursor) {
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
            .map(c -> CursorWindow.of(c, layout, coverage, parameters, storedCursor, zone));
    if (survey.rows().orElse(1) > 0) {
      cursor.ifPresent(CursorWindow::verifySteps);
    }
    return new Preset(settings, coverage, layout, cursor);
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
    return layout.names(settings.uniqueKey());
  }

  /** Merge needs each key once, also when it refreshes the whole table. */
  Optional<Measure> repeatedMergeKeys() {
    return settings.strategy() == Strategy.MERGE
        ? Optional.of(new Measure.RepeatedKeys(uniqueKey(), Measure.NullParts.MATCH))
        : Optional.empty();
  }
}
