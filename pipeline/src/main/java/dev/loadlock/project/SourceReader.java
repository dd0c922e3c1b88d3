package dev.loadlock.project;

import dev.loadlock.core.file.SourceId;
import dev.loadlock.core.problem.SettingProblem;
import dev.loadlock.core.table.ColumnNames;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.write.Strategy;
import dev.loadlock.ports.capture.CaptureKind;
import dev.loadlock.ports.capture.ChangeStream;
import dev.loadlock.ports.connector.DatabaseKind;
import dev.loadlock.ports.database.Database;
import dev.loadlock.ports.settings.Section;
import dev.loadlock.ports.settings.SettingsReader;
import dev.loadlock.ports.source.Capabilities;
import dev.loadlock.ports.source.Program;
import dev.loadlock.ports.source.ProgramKind;
import dev.loadlock.ports.source.Source;
import dev.loadlock.ports.source.SourceKind;
import dev.loadlock.ports.source.SourceTable;
import dev.loadlock.ports.targets.DirectReader;
import dev.loadlock.ports.targets.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the entries of {@code [sources]} into loads. */
final class SourceReader {
  private final Connectors connectors;
  private final Connections connections;
  private final SettingsReader settings;
  private final TargetChoice targets;
  private final CapturingSources capturing = new CapturingSources();
  private final Map<String, String> originsByLoad = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Finds the target that a table's settings name, or the default one. */
  @FunctionalInterface
  interface TargetChoice {
    Optional<TargetDefinition> of(Section table, Consumer<SettingProblem> ifThereIsNone);
  }

  /** A table's settings, ready to be given a name and a source. */
  private record Template(
      TableSettings settings,
      Optional<TargetDefinition> target,
      List<SettingProblem> unset,
      boolean guardsKnown) {

    /** Nested values are taken apart on this machine, so such rows take no faster route. */
    boolean isNested() {
      return settings.nested().unnester().isPresent();
    }

    LoadDefinition define(
        String name, String origin, SourceId id, Function<Target, Optional<Source>> source) {
      Optional<Load> load =
          target
              .filter(found -> unset.isEmpty())
              .flatMap(
                  found ->
                      found
                          .target()
                          .flatMap(
                              into ->
                                  source
                                      .apply(into)
                                      .map(
                                          from ->
                                              new Load(
                                                  name,
                                                  new TableName(found.loaderSchema(), name),
                                                  isNested() ? from : reading(into, from),
                                                  id,
                                                  into,
                                                  settings))));
      Optional<TargetSchema> schema = target.flatMap(TargetDefinition::lake);
      return new LoadDefinition(
          name, origin, settings, unset, guardsKnown && schema.isPresent(), schema, load);
    }
  }

  SourceReader(
      Connectors connectors,
      Connections connections,
      SettingsReader settings,
      TargetChoice targets) {
    this.connectors = connectors;
    this.connections = connections;
    this.settings = settings;
    this.targets = targets;
  }

  SourceDefinition read(Entry entry) {
    SourceDefinition source = readByKind(entry);
    List<LoadDefinition> loads = new ArrayList<>();
    for (LoadDefinition load : source.listed()) {
      List<LoadDefinition> family = ChildLoads.familyOf(load);
      family.stream().skip(1).forEach(child -> registered(child, entry.block(), entry.name()));
      loads.addAll(family);
    }
    return new SourceDefinition(source.name(), loads, source.discovery(), source.stream());
  }

  private SourceDefinition readByKind(Entry entry) {
    Optional<String> kind =
        entry.kind(
            Stream.of(
                    connectors.sources().stream().map(SourceKind::name),
                    connectors.databases().stream().map(DatabaseKind::name),
                    connectors.programs().stream().map(ProgramKind::name),
                    connectors.databases().stream()
                        .flatMap(database -> database.capture().stream())
                        .map(CaptureKind::name))
                .flatMap(names -> names));
    if (kind.isEmpty()) {
      List<SettingProblem> unset = entry.section().unsetVariables();
      unset.forEach(settings::report);
      return new SourceDefinition(entry.name(), List.of(), Optional.empty());
    }
    if (ColumnNames.snakeCase(entry.name()).startsWith(TableName.RESERVED_PREFIX)) {
      entry.block().problem(entry.name(), "starts with a prefix that Loadlock keeps for itself");
    }
    for (ProgramKind program : connectors.programs()) {
      if (program.name().equals(kind.get())) {
        return readProgram(entry, program);
      }
    }
    for (DatabaseKind database : connectors.databases()) {
      Optional<CaptureKind> capture =
          database.capture().filter(found -> found.name().equals(kind.get()));
      if (capture.isPresent()) {
        return readDatabase(entry, database.name(), capture);
      }
    }
    return connectors.sources().stream()
        .filter(candidate -> candidate.name().equals(kind.get()))
        .findFirst()
        .map(oneTable -> readOneTable(entry, oneTable))
        .orElseGet(() -> readDatabase(entry, kind.get(), Optional.empty()));
  }

  private SourceDefinition readOneTable(Entry entry, SourceKind kind) {
    Section section = entry.section();
    if (kind.hasTables()) {
      List<Entry> tables = Entry.all(List.of(section), "tables");
      if (!tables.isEmpty()) {
        return readTables(entry, kind, tables);
      }
      refuseBatchFiles(section);
    }
    ConfiguredSource configured = ConfiguredSource.read(section, kind, connections);
    Optional<Source> source = configured.source();
    List<SettingProblem> unset = configured.unset();
    String name = Entry.identifier(section, "name").orElse(ColumnNames.snakeCase(entry.name()));
    refuseFollowingDeletes(section);
    LoadDefinition load =
        template(section, unset, settings::report)
            .define(
                name,
                "sources." + entry.name(),
                new SourceId("", configured.place()),
                target -> source);
    return new SourceDefinition(
        entry.name(), List.of(registered(load, entry.block(), entry.name())), Optional.empty());
  }

  /** Reads each table as a source of this kind, which inherits the entry's settings. */
  private SourceDefinition readTables(Entry entry, SourceKind kind, List<Entry> tables) {
    Section defaults = entry.section().withoutOwnKeys();
    ConfiguredSource.connection(defaults, kind, connections);
    kind.readDefaults(defaults);
    tableTemplate(defaults, List.of(), unmet -> {});
    List<LoadDefinition> loads = new ArrayList<>();
    for (Entry table : tables) {
      String name =
          Entry.identifier(table.section(), "name")
              .orElse(SourceDefinition.prefix(entry.name()) + ColumnNames.snakeCase(table.name()));
      Section section = table.section().inheriting(entry.section());
      ConfiguredSource configured = ConfiguredSource.read(section, kind, connections);
      refuseFollowingDeletes(section);
      LoadDefinition load =
          tableTemplate(section, configured.unset(), settings::report)
              .define(
                  name,
                  table.name() + " of sources." + entry.name(),
                  new SourceId("", configured.place()),
                  target -> configured.source());
      loads.add(registered(load, table.block(), table.name()));
    }
    return new SourceDefinition(entry.name(), loads, Optional.empty());
  }

  private SourceDefinition readProgram(Entry entry, ProgramKind kind) {
    Section source = entry.section();
    Optional<Program> program = kind.configure(source);
    List<SettingProblem> unset = source.unsetVariables();
    // What a strategy needs may be missing here, since the code can still declare it.
    tableTemplate(source.withoutOwnKeys(), unset, unmet -> {});
    List<Entry> overrides = Entry.all(List.of(source), "tables");
    for (Entry table : overrides) {
      Entry.identifier(table.section(), "name");
      tableTemplate(table.section().withoutOwnKeys(), unset, unmet -> {});
    }
    ProgramDiscovery.Definer definer =
        (table, name, origin, rows) -> {
          refuseFollowingDeletes(table);
          return tableTemplate(table, unset, table::report)
              .define(name, origin, new SourceId(name, ""), target -> rows);
        };
    return new SourceDefinition(
        entry.name(),
        List.of(),
        Optional.of(new ProgramDiscovery(entry, overrides, program, unset, settings, definer)));
  }

  private SourceDefinition readDatabase(Entry entry, String kind, Optional<CaptureKind> capture) {
    Section source = entry.section();
    Optional<Connections.Connection> connection = connections.namedBy(source, List.of(kind));
    Optional<List<String>> include = source.texts("include");
    List<String> exclude = source.texts("exclude").orElse(List.of());
    List<SettingProblem> unset =
        new ArrayList<>(source.unsetVariables("connection", "include", "exclude"));
    connection.ifPresent(found -> unset.addAll(found.section().unsetVariables()));
    Optional<Database> database =
        connection.filter(found -> unset.isEmpty()).flatMap(Connections.Connection::database);
    Optional<ChangeStream> stream =
        capture.flatMap(changes -> changes.configure(entry.name(), source, database, capturing));
    capture.ifPresent(any -> unset.addAll(source.unsetVariables("slot", "publication")));
    List<Entry> entries = Entry.all(List.of(source), "tables");
    List<String> selected = include.orElse(entries.isEmpty() ? List.of("*") : List.of());
    List<String> patterns = selected.stream().filter(PatternDiscovery::isPattern).toList();
    Map<SourceTable, LoadDefinition> listed = new LinkedHashMap<>();
    DatabaseSource tables =
        new DatabaseSource(
            entry.name(),
            capture.isPresent() ? stream.map(Database.class::cast) : database,
            connection
                .map(found -> found.section().digestOf("kind", "host", "port", "database", "url"))
                .orElse(""),
            table ->
                !patterns.isEmpty()
                    && (PatternDiscovery.selects(patterns, exclude, table)
                        || listed.keySet().stream().anyMatch(other -> sameTable(other, table))));
    List<SettingProblem> unmet = new ArrayList<>();
    Template defaults = tableTemplate(source.withoutOwnKeys(), capture, unset, unmet::add);

    for (Entry table : entries) {
      SourceTable from = SourceTable.parse(table.name());
      String name = Entry.identifier(table.section(), "name").orElse(tables.loadName(from));
      Template own =
          tableTemplate(table.section().inheriting(source), capture, unset, settings::report);
      listed.put(from, registered(tables.define(own, name, from), table.block(), table.name()));
    }
    if (include.filter(List::isEmpty).isPresent() && listed.isEmpty()) {
      source.problem(
          "include",
          "is empty, and there is no entry in tables; name a table or a pattern such as \"*\"");
    }

    // A table that is named in full is a load even while it is missing, so that its absence fails a
    // run.
    for (String plain :
        selected.stream().filter(text -> !PatternDiscovery.isPattern(text)).toList()) {
      SourceTable from = SourceTable.parse(plain);
      if (listed.keySet().stream().noneMatch(other -> sameTable(other, from))
          && !PatternDiscovery.matchesAny(exclude, from)) {
        unmet.forEach(settings::report);
        listed.put(
            from,
            registered(tables.define(defaults, tables.loadName(from), from), source, "include"));
      }
    }
    Discovery discovery =
        new PatternDiscovery(
            patterns,
            exclude,
            List.copyOf(listed.keySet()),
            tables.database(),
            defaults.settings().retries(),
            Stream.concat(unset.stream(), unmet.stream()).toList(),
            from -> tables.define(defaults, tables.loadName(from), from));
    SourceDefinition definition =
        new SourceDefinition(
            entry.name(),
            List.copyOf(listed.values()),
            Optional.of(discovery).filter(any -> !patterns.isEmpty()),
            stream);
    if (stream.isPresent()) {
      capturing.add(
          definition,
          Stream.concat(
                  listed.values().stream().map(LoadDefinition::schema),
                  definition.discovery().stream()
                      .map(any -> defaults.target().flatMap(TargetDefinition::lake)))
              .flatMap(Optional::stream)
              .toList());
    }
    return definition;
  }

  /** {@code hasOwnLoad} is true of the tables that a source with patterns selects. */
  private record DatabaseSource(
      String name, Optional<Database> database, String place, Predicate<SourceTable> hasOwnLoad) {
    String loadName(SourceTable table) {
      return SourceDefinition.prefix(name) + ColumnNames.snakeCase(table.name());
    }

    LoadDefinition define(Template template, String load, SourceTable from) {
      return template.define(
          load,
          from + " of sources." + name,
          new SourceId(from.toString(), place),
          target ->
              database.map(
                  found ->
                      found
                          .loadingApart(hasOwnLoad)
                          .table(
                              from,
                              template.settings().where(),
                              template.isNested() ? Capabilities.NONE : target.capabilities())));
    }
  }

  /** Refuses to follow deletes, since files and code need not hold every row they once gave. */
  private static void refuseFollowingDeletes(Section table) {
    if (table.value("on_source_delete").filter("delete"::equals).isPresent()) {
      table.problem(
          "on_source_delete",
          "goes only with a database source; if each delivery has all the rows, use replace");
    }
  }

  private static boolean sameTable(SourceTable one, SourceTable other) {
    return (one.schema().isPresent() && other.schema().isPresent())
        ? one.toString().equalsIgnoreCase(other.toString())
        : one.name().equalsIgnoreCase(other.name());
  }

  private Template tableTemplate(
      Section table,
      Optional<CaptureKind> capture,
      List<SettingProblem> unset,
      Consumer<SettingProblem> unmet) {
    return capture
        .map(
            kind ->
                template(
                    table,
                    TableSettingsReader.readCaptured(table, kind.name(), unmet),
                    unset,
                    unmet))
        .orElseGet(
            () -> {
              refuseBatchFiles(table);
              return template(
                  table, TableSettingsReader.readOfDatabase(table, unmet), unset, unmet);
            });
  }

  private Template tableTemplate(
      Section table, List<SettingProblem> unset, Consumer<SettingProblem> unmet) {
    refuseBatchFiles(table);
    return template(table, unset, unmet);
  }

  private static void refuseBatchFiles(Section table) {
    if (table.has("batch_files")) {
      table.problem("batch_files", "goes only with a files source; use batch_size");
    }
  }

  private Template template(
      Section table, List<SettingProblem> sourceUnset, Consumer<SettingProblem> unmet) {
    return template(table, TableSettingsReader.read(table, unmet), sourceUnset, unmet);
  }

  private Template template(
      Section table,
      TableSettings own,
      List<SettingProblem> sourceUnset,
      Consumer<SettingProblem> unmet) {
    TableSettings tableSettings = new NestedSettingsReader(connectors, unmet).addTo(own, table);
    Optional<TargetDefinition> target = targets.of(table, unmet);
    Strategy strategy = tableSettings.write().strategy();
    String chosenBy = strategy == Strategy.CHANGE_CAPTURE ? "kind" : "write_strategy";
    target
        .flatMap(found -> found.obstacleTo(strategy))
        .ifPresent(why -> unmet.accept(table.problemAt(chosenBy, why)));
    List<SettingProblem> unset = new ArrayList<>(sourceUnset);
    unset.addAll(table.unsetVariables());
    target.ifPresent(found -> unset.addAll(found.unsetVariables()));
    return new Template(
        tableSettings,
        target,
        unset,
        table.unsetVariables("name", "write_strategy", "guards", "drift").isEmpty());
  }

  private LoadDefinition registered(LoadDefinition load, Section where, String key) {
    String other = originsByLoad.put(load.name(), load.origin());
    if (other != null) {
      where.problem(
          key,
          "makes a load named " + load.name() + ", as " + other + " does; give one another name");
    }
    return load;
  }

  private static Source reading(Target target, Source source) {
    return target
        .capabilities()
        .find(DirectReader.class)
        .map(reader -> reader.reading(source))
        .orElse(source);
  }
}
