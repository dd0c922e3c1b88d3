package dev.loadlock.project;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.text.Words;
import dev.loadlock.ports.capture.ChangeStream;
import dev.loadlock.ports.settings.Secrets;
import dev.loadlock.ports.settings.Section;
import dev.loadlock.ports.targets.Target;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A project file without problems.
 *
 * @param environment the entry of {@code [environments]} that is in force
 * @param state where the run log is, unless it is beside the file
 */
public record Project(
    Path folder,
    Optional<String> environment,
    ZoneId zone,
    List<SourceDefinition> sources,
    List<WarehouseTable> warehouse,
    List<TargetDefinition> targets,
    Optional<String> defaultTarget,
    Optional<SharedState> state,
    List<GroupDefinition> groups,
    List<Workflow> workflows,
    Notify notification,
    Optional<LineageServer> openLineage,
    Secrets secrets) {
  /**
   * The {@code [state]} table: a PostgreSQL connection's settings, and a schema in its database.
   */
  public record SharedState(Section connection, String schema) {}

  /** Returns the loads that are known without asking a database. */
  public List<LoadDefinition> listedLoads() {
    return Stream.concat(
            sources.stream().flatMap(source -> source.listed().stream()),
            warehouse.stream().flatMap(table -> table.loads().stream()))
        .toList();
  }

  List<LoadDefinition> enabledTransformations() {
    return warehouse.stream().flatMap(table -> table.enabledLoads().stream()).toList();
  }

  /** A load that has run, for work on its table alone: its source may be down, or have lost it. */
  public Optional<LoadDefinition> findWithoutAsking(String name) {
    return findListed(name)
        .or(
            () ->
                sources.stream()
                    .filter(source -> source.mayName(name) && !SourceDefinition.isWildcard(name))
                    .flatMap(
                        source ->
                            source.discovery().stream()
                                .flatMap(
                                    discovery ->
                                        discovery
                                            .assume(name, SourceDefinition.prefix(source.name()))
                                            .stream()))
                    .filter(load -> load.name().equalsIgnoreCase(name))
                    .findFirst());
  }

  public Optional<LoadDefinition> findListed(String name) {
    return listedLoads().stream().filter(load -> load.name().equalsIgnoreCase(name)).findFirst();
  }

  /**
   * Returns the loads with these names, or of sources or warehouse tables with these names; all of
   * them for no names.
   */
  public Selection select(List<String> names, Cancellation cancellation) {
    return select(names, List::of, cancellation);
  }

  /** Also adds a failing load for each table that a pattern once selected and that is gone. */
  public Selection select(
      List<String> names, Supplier<List<Selection.Match>> earlier, Cancellation cancellation) {
    Function<List<String>, Selection> select =
        plain -> new Selector(this, plain, earlier).select(cancellation);
    if (names.stream().allMatch(name -> GraphNames.withoutPlus(name).equals(name))) {
      return select.apply(withoutGroups(names));
    }
    GraphNames graph = new GraphNames(this, select);
    return select.apply(
        names.stream().flatMap(name -> graph.expand(name).stream()).distinct().toList());
  }

  /** Returns these names, with what a group names in place of its own. */
  public List<String> withoutGroups(List<String> names) {
    return names.stream()
        .flatMap(name -> group(name).map(GroupDefinition::loads).orElse(List.of(name)).stream())
        .distinct()
        .toList();
  }

  /** Returns the group that a load publishes with. A load that two groups name is refused. */
  public Optional<GroupDefinition> groupOf(LoadDefinition load) {
    List<GroupDefinition> naming = groupsNaming(load);
    if (naming.size() > 1) {
      throw Refusal.of(
          List.of(
              naming
                  .get(1)
                  .problem(
                      "takes in "
                          + load.name()
                          + ", and so does groups."
                          + naming.get(0).name()
                          + "; a load can be in one group only")));
    }
    return naming.stream().findFirst();
  }

  /** A table and its child tables are in each group that names one, and else in their own. */
  public List<GroupDefinition> groupsNaming(LoadDefinition load) {
    NestedSettings nested = load.settings().nested();
    Predicate<String> takesIn =
        name ->
            selects(name, load) || nested.familyLoads().stream().anyMatch(name::equalsIgnoreCase);
    List<GroupDefinition> declared =
        groups.stream().filter(group -> group.loads().stream().anyMatch(takesIn)).toList();
    return declared.isEmpty() ? nested.family().stream().toList() : declared;
  }

  /** Returns whether a name selects a load, without asking a database for its tables. */
  private boolean selects(String name, LoadDefinition load) {
    if (name.equalsIgnoreCase(load.name()) || findListed(name).isPresent()) {
      return name.equalsIgnoreCase(load.name());
    }
    boolean isListed = findListed(load.name()).isPresent();
    return Stream.concat(
            warehouse.stream()
                .filter(table -> table.name().equals(name))
                .flatMap(table -> table.loads().stream()),
            sources.stream()
                .filter(source -> source.name().equals(name))
                .flatMap(
                    source ->
                        isListed
                            ? source.listed().stream()
                            : Stream.of(load)
                                .filter(any -> load.origin().endsWith(" of sources." + name))))
        .anyMatch(selected -> selected.name().equals(load.name()));
  }

  /** Returns the name of the source that a lake table's load belongs to. */
  public Optional<String> sourceOf(LoadDefinition load) {
    return sources.stream()
        .filter(
            source ->
                source.listed().stream().anyMatch(own -> own.name().equals(load.name()))
                    || load.origin().endsWith(" of sources." + source.name()))
        .map(SourceDefinition::name)
        .findFirst();
  }

  /**
   * Returns the schemas of the targets that its loads go to. Empty if an unset variable hides one.
   */
  public Optional<List<TargetSchema>> schemasInUse() {
    List<LoadDefinition> loads = new ArrayList<>(listedLoads());
    // A table that a source has yet to find may name any target, unless a pattern selects it.
    boolean isAnyInUse = defaultTarget.isEmpty();
    for (SourceDefinition source : sources) {
      String prefix = SourceDefinition.prefix(source.name());
      if (source.discovery().filter(Discovery::matchesPatterns).isPresent()) {
        source.discovery().get().assume(prefix + "t", prefix).ifPresent(loads::add);
      } else {
        isAnyInUse |= source.discovery().isPresent();
      }
    }
    Set<Optional<TargetSchema>> named = loads.stream().map(LoadDefinition::schema).collect(toSet());
    List<Optional<TargetSchema>> schemas = new ArrayList<>();
    for (TargetDefinition target : targets) {
      if (isAnyInUse
          || defaultTarget.equals(Optional.of(target.name()))
          || named.contains(target.lake())
          || named.contains(target.warehouse())) {
        schemas.addAll(List.of(target.lake(), target.warehouse()));
      }
    }
    return schemas.stream().allMatch(Optional::isPresent)
        ? Optional.of(schemas.stream().map(Optional::orElseThrow).toList())
        : Optional.empty();
  }

  /** Returns the sources that read this stream's slot. */
  public List<SourceDefinition> readersOf(ChangeStream stream) {
    return sources.stream().filter(source -> source.reads(stream)).toList();
  }

  /** Returns the named target, else the default one. */
  public Target target(Optional<String> name) {
    String choices = Words.oneOf(targets.stream().map(TargetDefinition::name).toList());
    TargetDefinition definition =
        name.or(() -> defaultTarget)
            .flatMap(chosen -> targets.stream().filter(t -> t.name().equals(chosen)).findFirst())
            .orElseThrow(() -> new Refusal("Name a target with --target: " + choices + "."));
    return definition.target().orElseThrow(() -> Refusal.of(definition.unsetVariables()));
  }

  public Optional<GroupDefinition> group(String name) {
    return groups.stream().filter(group -> group.name().equals(name)).findFirst();
  }
}
