package dev.loadlock.core.project;

import dev.loadlock.core.settings.Problem;
import dev.loadlock.core.settings.Section;
import dev.loadlock.core.settings.SettingsReader;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.source.SourceKind;
import dev.loadlock.core.table.ColumnNames;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Target;
import dev.loadlock.core.target.TargetKind;
import dev.loadlock.core.text.Words;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Turns a project's text into a {@link Project}, or refuses it with all of its problems. */
public final class ProjectReader {
  private static final String DEFAULT_TARGET =
      """
      connections.warehouse = { kind = "%s", database = "warehouse.duckdb" }
      targets.warehouse = { connection = "warehouse" }
      """;

  private final Connectors connectors;
  private final SettingsReader settings;
  private final List<Section> files = new ArrayList<>();

  /** An entry of a block such as {@code [sources]}. */
  private record Entry(String name, Section block, Section section) {}

  private record ConnectionEntry(Section section, Optional<Target> target) {}

  private ProjectReader(Connectors connectors, SettingsReader settings) {
    this.connectors = connectors;
    this.settings = settings;
  }

  public static Project read(
      ProjectFiles project, Connectors connectors, Map<String, String> environment) {
    return new ProjectReader(connectors, new SettingsReader(project.folder(), environment))
        .read(project);
  }

  private Project read(ProjectFiles project) {
    project.texts().forEach((name, text) -> settings.parse(name, text).ifPresent(files::add));
    if (files.size() < project.texts().size()) {
      // What a broken file would have defined is unknown, so other problems could be false.
      files.forEach(Section::ignoreTheRest);
      throw Refusal.of(settings.problems());
    }
    Section main = files.get(0);
    ZoneId zone =
        main.parse("timezone", "a time zone such as \"Europe/Berlin\"", ProjectReader::zone)
            .orElse(ZoneOffset.UTC);
    Map<String, TargetDefinition> targets = targets(files);
    if (targets.isEmpty()) {
      String text = DEFAULT_TARGET.formatted(connectors.targets().get(0).name());
      targets = targets(List.of(settings.parse("", text).orElseThrow()));
    }
    Optional<TargetDefinition> defaultTarget =
        main.has("default_target") || targets.size() > 1
            ? main.choice("default_target", targets)
            : targets.values().stream().findFirst();
    List<LoadDefinition> loads = new ArrayList<>();
    Map<String, String> sourcesByLoad = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Entry source : entries(files, "sources")) {
      if (defaultTarget.isEmpty() && !main.has("default_target")) {
        source.section().require("target", "\"...\", or default_target at the top of the file");
      }
      Optional<TargetDefinition> target =
          source.section().has("target")
              ? source.section().choice("target", targets)
              : defaultTarget;
      LoadDefinition load = load(source, target);
      String other = sourcesByLoad.put(load.name(), source.name());
      if (other != null) {
        source
            .block()
            .problem(
                source.name(),
                "makes a load named "
                    + load.name()
                    + ", as sources."
                    + other
                    + " does; give one another name");
      }
      loads.add(load);
    }
    List<Problem> problems = new ArrayList<>(settings.problems());
    problems.addAll(main.unsetVariables("timezone", "default_target"));
    if (!problems.isEmpty()) {
      problems.addAll(settings.unsetVariables());
      throw Refusal.of(problems);
    }
    return new Project(
        project.folder(),
        zone,
        loads,
        List.copyOf(targets.values()),
        defaultTarget.map(TargetDefinition::name),
        settings.secrets());
  }

  private Map<String, TargetDefinition> targets(List<Section> from) {
    Map<String, ConnectionEntry> connections = new LinkedHashMap<>();
    for (Entry entry : entries(from, "connections")) {
      Section connection = entry.section();
      Optional<Target> target =
          kind(connection, connectors.targets(), TargetKind::name)
              .flatMap(k -> k.configure(connection));
      connections.put(entry.name(), new ConnectionEntry(connection, target));
    }
    Map<String, TargetDefinition> targets = new LinkedHashMap<>();
    for (Entry entry : entries(from, "targets")) {
      Section target = entry.section();
      target.require("connection", "\"...\", the name of an entry in [connections]");
      Optional<ConnectionEntry> connection =
          target.parse(
              "connection",
              "the name of an entry in [connections]"
                  + (connections.isEmpty() ? "" : ": " + Words.oneOf(connections.keySet())),
              name -> Optional.ofNullable(connections.get(name)));
      String loaderSchema = identifier(target, "loader_schema").orElse("raw");
      identifier(target, "warehouse_schema");
      List<Problem> unset = new ArrayList<>(target.unsetVariables("connection", "loader_schema"));
      connection.ifPresent(found -> unset.addAll(found.section().unsetVariables()));
      targets.put(
          entry.name(),
          new TargetDefinition(
              entry.name(),
              loaderSchema,
              unset,
              connection.filter(found -> unset.isEmpty()).flatMap(ConnectionEntry::target)));
    }
    return targets;
  }

  private LoadDefinition load(Entry entry, Optional<TargetDefinition> target) {
    Section section = entry.section();
    Optional<Source> source =
        kind(section, connectors.sources(), SourceKind::name).flatMap(k -> k.configure(section));
    String name = identifier(section, "name").orElse(ColumnNames.snakeCase(entry.name()));
    if (name.startsWith(TableName.RESERVED_PREFIX)) {
      entry.block().problem(entry.name(), "starts with a prefix that Loadlock keeps for itself");
    }
    TableSettings table = TableSettingsReader.read(section);
    List<Problem> unset = new ArrayList<>(section.unsetVariables());
    target.ifPresent(found -> unset.addAll(found.unsetVariables()));
    Optional<Load> load = Optional.empty();
    if (unset.isEmpty()
        && source.isPresent()
        && target.flatMap(TargetDefinition::target).isPresent()) {
      TableName tableName = new TableName(target.get().loaderSchema(), name);
      load =
          Optional.of(new Load(name, tableName, source.get(), target.get().target().get(), table));
    }
    boolean guardsKnown = section.unsetVariables("name", "write_strategy", "guards").isEmpty();
    return new LoadDefinition(name, entry.name(), table, unset, guardsKnown, load);
  }

  private static <K> Optional<K> kind(Section section, List<K> kinds, Function<K, String> name) {
    Map<String, K> byName = new LinkedHashMap<>();
    kinds.forEach(kind -> byName.put(name.apply(kind), kind));
    section.require("kind", '"' + name.apply(kinds.get(0)) + '"');
    Optional<K> kind = section.choice("kind", byName);
    if (kind.isEmpty()) {
      section.ignoreTheRest();
    }
    return kind;
  }

  private static List<Entry> entries(List<Section> from, String key) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (Section block : from.stream().flatMap(file -> file.section(key).stream()).toList()) {
      for (String name : block.keys()) {
        Optional<Section> section = block.section(name);
        if (section.isPresent()
            && entries.putIfAbsent(name, new Entry(name, block, section.get())) != null) {
          block.problem(name, "is defined in another file too; keep one of them");
          section.get().ignoreTheRest();
        }
      }
    }
    return List.copyOf(entries.values());
  }

  private static Optional<String> identifier(Section section, String key) {
    return section.parse(
        key,
        "a name in quotes that does not start with " + TableName.RESERVED_PREFIX,
        text ->
            Optional.of(text)
                .filter(name -> !name.isBlank() && name.equals(Words.printable(name)))
                .filter(
                    name -> !name.toLowerCase(Locale.ROOT).startsWith(TableName.RESERVED_PREFIX)));
  }

  private static Optional<ZoneId> zone(String name) {
    try {
      return Optional.of(ZoneId.of(name));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
