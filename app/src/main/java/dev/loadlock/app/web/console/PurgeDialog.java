package dev.loadlock.app.web.console;

import dev.loadlock.app.web.Route;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.users.Action;
import dev.loadlock.project.Refusal;
import java.util.List;
import java.util.Optional;

/** Erases rows only after the person has confirmed their current count. */
public record PurgeDialog(String name, String where, String reason, long rows) {
  static List<Route> routes() {
    return List.of(
        Console.page(
            "/loads/{name}/purge",
            visit -> visit.show("dialog/purge", visit.load(Action.OVERRULE))),
        Console.form("/loads/{name}/purge", PurgeDialog::purge));
  }

  private static void purge(PageRequest visit) {
    String name = visit.load(Action.OVERRULE).name();
    String where = visit.field("where").orElseThrow(() -> new Refusal("Say which rows to erase."));
    String reason = visit.required("reason");
    long rows = visit.workspace().purges().countToPurge(name, where);
    if (visit.field("rows").equals(Optional.of(Long.toString(rows)))) {
      visit.start(
          (workspace, listener) ->
              LoadResults.of(workspace.purges().purge(name, where, reason, listener)));
    } else {
      visit.show("dialog/confirmPurge", new PurgeDialog(name, where, reason, rows));
    }
  }
}
