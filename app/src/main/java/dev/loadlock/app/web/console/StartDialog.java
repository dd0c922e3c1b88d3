package dev.loadlock.app.web.console;

import dev.loadlock.app.web.Route;
import dev.loadlock.control.execution.LoadFlags;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.text.Durations;
import dev.loadlock.core.warehouse.Feed;
import dev.loadlock.project.LoadDefinition;
import dev.loadlock.project.Refusal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Serves the dialog that runs one load, or all the transformations of a table. */
public record StartDialog(String name, LocalDate today, List<Feed> feeds, boolean maySkipGuards) {
  static List<Route> routes() {
    return List.of(
        Console.page(
            "/loads/{name}/run", visit -> show(visit, List.of(visit.load(Action.EXECUTE)))),
        Console.page("/tables/{name}/run", visit -> show(visit, loadsOfTable(visit))),
        Console.form(
            "/loads/{name}/run", visit -> start(visit, List.of(visit.load(Action.EXECUTE)))),
        Console.form("/tables/{name}/run", visit -> start(visit, loadsOfTable(visit))));
  }

  /** Returns the value used if the field stays empty, or empty text if the loads disagree. */
  public String synchronizeDays() {
    return shared(feed -> Integer.toString(feed.synchronizeDays()));
  }

  public String loopIncrement() {
    return shared(feed -> Durations.format(feed.loopIncrement()));
  }

  public String windowHint() {
    return feeds.isEmpty()
        ? "A lake table has no window, so it passes over synchronize days and loop increment."
        : "The window is that many days, ending with the date. A loop queries it in slices of the increment. Empty fields keep the project file's values.";
  }

  private String shared(Function<Feed, String> setting) {
    List<String> values = feeds.stream().map(setting).distinct().toList();
    return values.size() == 1 ? values.get(0) : "";
  }

  private static List<LoadDefinition> loadsOfTable(PageRequest visit) {
    List<LoadDefinition> loads =
        visit.workspace().overview().table(visit.name()).table().enabledLoads();
    if (loads.isEmpty()) {
      throw new Refusal(
          "No enabled transformation feeds " + visit.name() + ", so there is nothing to run.");
    }
    loads.forEach(load -> visit.identity().require(Action.EXECUTE, Subject.of(load)));
    return loads;
  }

  private static void show(PageRequest visit, List<LoadDefinition> loads) {
    visit.show(
        "dialog/start",
        new StartDialog(
            visit.name(),
            visit.workspace().today(),
            loads.stream().flatMap(load -> load.settings().write().feed().stream()).toList(),
            loads.stream().allMatch(load -> visit.may(Action.OVERRULE, load))));
  }

  private static void start(PageRequest visit, List<LoadDefinition> loads) {
    LoadRequest request = request(visit, loads.stream().map(LoadDefinition::name).toList());
    visit.start((workspace, listener) -> workspace.runs().load(request, listener));
  }

  private static LoadRequest request(PageRequest visit, List<String> names) {
    Optional<String> days = visit.field("synchronize_days");
    if (days.filter(text -> !text.matches("-?[0-9]{1,9}")).isPresent()) {
      throw new Refusal("Synchronize days must be a whole number of days.");
    }
    LoadFlags options =
        new LoadFlags(
            // Today is the dialog's default, so it does not count as a chosen date.
            visit.field("date").filter(date -> !date.equals(visit.workspace().today().toString())),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            days.map(Integer::valueOf),
            visit.field("loop_increment"),
            /* fullRefresh= */ false,
            visit.field("skip_guards").isPresent(),
            visit.field("accept_drift").isPresent(),
            visit.field("reason"),
            visit.field("test").isPresent());
    return options.request(names, visit.workspace().today(), Optional.empty());
  }
}
