package dev.loadlock.control.review;

import dev.loadlock.control.context.Definitions;
import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.loads.RunService;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.Attempt;
import dev.loadlock.pipeline.Pipeline;
import dev.loadlock.pipeline.Review;
import dev.loadlock.project.Load;
import dev.loadlock.project.LoadDefinition;
import dev.loadlock.project.Refusal;
import dev.loadlock.project.Selection;
import dev.loadlock.project.WarehouseTable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds the load that a review, an undo or a purge is about, and puts questions to its target. */
final class ReviewedLoads {
  /** A load, with where it is defined. */
  record Defined(Definitions definitions, Load load) {}

  private final ServiceContext context;

  ReviewedLoads(ServiceContext context) {
    this.context = context;
  }

  /** Returns a run and the rest of its group, if the caller may overrule them all. */
  List<Run> members(Run run) {
    return new RunService(context).membersOf(run, Action.OVERRULE);
  }

  Defined define(Run run) {
    Defined defined = define(context.defining(run), run.request().name());
    Load load = defined.load();
    if (!load.table().toString().equalsIgnoreCase(run.start().table())
        || !run.start().wasIn(load.target().description())) {
      throw new Refusal(run.mismatchWith(load));
    }
    return defined;
  }

  /** {@code name} is a load's, or a dimension's or a fact's. */
  Defined define(Definitions definitions, String name) {
    List<LoadDefinition> loads =
        definitions
            .project()
            .findWithoutAsking(name)
            .map(List::of)
            .or(
                () ->
                    definitions.project().warehouse().stream()
                        .filter(
                            table -> table.name().equals(name) && table.enabledLoads().isEmpty())
                        .map(WarehouseTable::loads)
                        .findFirst())
            .orElseGet(() -> context.select(definitions, List.of(name)).whole().loads());
    loads.forEach(load -> context.identity().require(Action.OVERRULE, Subject.of(load)));
    List<Load> ready = Selection.of(loads).ready();
    if (ready.stream().map(Load::table).distinct().count() != 1) {
      throw new Refusal(
          name
              + " stands for "
              + Words.count(ready.size(), "load")
              + ". Name one table; loadlock plan lists them.");
    }
    return new Defined(definitions, ready.get(0));
  }

  <T> T vet(Defined defined, String refused, Function<Review, T> question) {
    try (WorkFolder work = context.newWorkFolder()) {
      return refusing(
          refused,
          () ->
              question.apply(
                  new Review(
                      context.pipeline(defined.definitions().project(), work),
                      defined.load(),
                      context.caller().cancellation())));
    }
  }

  static <T> T refusing(String refused, Supplier<T> question) {
    try {
      return question.get();
    } catch (RunFailure e) {
      throw e.kind() == RunFailure.Kind.REFUSED
          ? new Refusal(e.problem().code(), refused, e.problem())
          : e;
    }
  }

  static Review review(Pipeline pipeline, List<Attempt> alone) {
    return new Review(pipeline, alone.get(0).load(), alone.get(0).cancellation());
  }
}
