package dev.loadlock.app.web.api;

import dev.loadlock.app.json.Documents;
import dev.loadlock.control.assistants.AssistantRequest;
import dev.loadlock.control.assistants.Proposal;
import dev.loadlock.control.guards.GuardsInForce;
import dev.loadlock.control.guards.HistoryEntry;
import dev.loadlock.control.runs.Disposition;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.gate.Rules;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.review.CommonValue;
import dev.loadlock.core.rule.Rule;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The shapes of requests and answers, in JSON Schema. */
final class Schemas {
  static final Map<String, Object> TEXT = type("string");
  static final Map<String, Object> NUMBER = Documents.object("type", "integer", "format", "int64");

  private static final Map<String, Object> FLAG = type("boolean");
  private static final Map<String, Object> OPEN = type("object");
  private static final Map<String, Object> DATE =
      Documents.object("type", "string", "format", "date");
  private static final Map<String, Object> TIME =
      Documents.object("type", "string", "format", "date-time");
  private static final Map<String, Object> TEXTS = listOf(TEXT);
  private static final Map<String, Object> TEXT_VALUES =
      Documents.object("type", "object", "additionalProperties", TEXT);
  private static final Map<String, Object> GUARDS = ofEach(Rules.GUARDS, anyOf(FLAG, TEXT));
  private static final Map<String, Object> DRIFT =
      anyOf(anyOf(FLAG, TEXT), ofEach(Rules.OF_DRIFT, anyOf(FLAG, TEXT)));
  private static final Map<String, Object> DRIFT_ORIGINS =
      ofEach(Rules.OF_DRIFT, keyword(GuardsInForce.Origin.values()));
  private static final Map<String, Object> ORIGINS =
      ofEach(Rules.GUARDS, keyword(GuardsInForce.Origin.values()));

  private Schemas() {}

  static Map<String, Object> of(RequestField.Type type) {
    return switch (type) {
      case TEXT -> TEXT;
      case DATE -> DATE;
      case FLAG -> FLAG;
      case COUNT -> Documents.object("type", "integer", "minimum", 1);
      case CURSOR -> anyOf(TEXT, NUMBER);
      case TEXTS -> anyOf(TEXT, TEXTS);
      case GUARDS -> GUARDS;
      case DRIFT -> DRIFT;
    };
  }

  static Map<String, Object> named(String name) {
    return Map.of("$ref", "#/components/schemas/" + name);
  }

  static Map<String, Object> all() {
    Map<String, Object> all = new TreeMap<>();
    all.put(
        "Problem",
        object(
            "code",
            keyword(Problem.Code.values()),
            "message",
            TEXT,
            "facts",
            TEXT_VALUES,
            "remedies",
            listOf(
                object(
                    "purpose",
                    TEXT,
                    "action",
                    keyword(NextCommand.Action.values()),
                    "subject",
                    TEXT,
                    "options",
                    TEXT_VALUES,
                    "command",
                    TEXT))));
    all.put("Failure", answer("problems", listOf(named("Problem"))));
    addRuns(all);
    addInspection(all);
    addLoads(all);
    addUsers(all);
    addRequests(all);
    addProject(all);
    return all;
  }

  private static void addRuns(Map<String, Object> all) {
    all.put(
        "Run",
        object(
            "id",
            NUMBER,
            "name",
            TEXT,
            "table",
            TEXT,
            "date",
            DATE,
            "attempt",
            NUMBER,
            "actor",
            TEXT,
            "trigger",
            TEXT,
            "parameters",
            OPEN,
            "started_at",
            TIME,
            "finished_at",
            orNull(TIME),
            "status",
            keyword(RunStatus.values()),
            "blocked_by",
            TEXTS,
            "guards_skipped",
            FLAG,
            "dismissed",
            FLAG,
            "rows",
            object("before", NUMBER, "staged", NUMBER, "would_remove", NUMBER, "published", NUMBER),
            "warnings",
            TEXTS,
            "error",
            orNull(TEXT),
            "problem",
            orNull(named("Problem")),
            "review",
            keyword(Disposition.Review.values()),
            "undone",
            FLAG,
            "schedule_hold",
            orNull(object("run_id", NUMBER, "workflow", orNull(TEXT), "problem", named("Problem"))),
            "steps",
            listOf(object("name", TEXT, "message", TEXT))));
    Map<String, Object> runs = listOf(named("Run"));
    all.put("Runs", answer("runs", runs));
    all.put(
        "RunInDetail",
        answer(
            "runs",
            runs,
            "earlier_attempts",
            runs,
            "progress",
            orNull(object("activity", TEXT, "rows", NUMBER, "stopped_by", orNull(TEXT)))));
  }

  private static void addInspection(Map<String, Object> all) {
    Map<String, Object> row =
        Documents.object("type", "object", "additionalProperties", orNull(TEXT));
    Map<String, Object> count = orNull(NUMBER);
    all.put(
        "Inspection",
        answer(
            "run",
            named("Run"),
            "held_until",
            orNull(TIME),
            "approvable",
            FLAG,
            "obstacle",
            orNull(TEXT),
            "attempt",
            NUMBER,
            "offending",
            NUMBER,
            "key",
            TEXTS,
            "added",
            count,
            "changed",
            count,
            "removed",
            count,
            "unchanged",
            count,
            "quarantined",
            count,
            "changed_columns",
            Documents.object("type", "object", "additionalProperties", NUMBER),
            "column_changes",
            TEXTS,
            "clusters",
            listOf(
                object(
                    "column",
                    TEXT,
                    "relation",
                    keyword(CommonValue.Relation.values()),
                    "value",
                    orNull(TEXT),
                    "rows",
                    NUMBER,
                    "summary",
                    TEXT)),
            "drift",
            orNull(
                object(
                    "causes",
                    listOf(object("rule", TEXT, "columns", TEXTS, "likely_cause", TEXT)),
                    "columns",
                    listOf(object("name", TEXT, "usual", TEXT, "staged", TEXT, "drifted", FLAG)))),
            "samples",
            object(
                "added",
                listOf(row),
                "changed",
                listOf(object("before", row, "after", row)),
                "removed",
                listOf(row),
                "offending",
                listOf(row))));
  }

  private static void addLoads(Map<String, Object> all) {
    all.put(
        "Load",
        object(
            "name",
            TEXT,
            "area",
            keyword(Subject.Area.values()),
            "table",
            orNull(TEXT),
            "guards",
            GUARDS,
            "guard_origins",
            ORIGINS,
            "drift",
            orNull(DRIFT),
            "drift_origins",
            DRIFT_ORIGINS,
            "last_run",
            orNull(named("Run")),
            "last_verification",
            orNull(
                object(
                    "run_id",
                    NUMBER,
                    "at",
                    TIME,
                    "missing",
                    NUMBER,
                    "extra",
                    NUMBER,
                    "changed",
                    NUMBER,
                    "repaired",
                    FLAG))));
    all.put("Loads", answer("loads", listOf(named("Load")), "warnings", TEXTS));
    all.put(
        "Plan",
        object(
            "name",
            TEXT,
            "table",
            TEXT,
            "table_exists",
            FLAG,
            "description",
            orNull(TEXT),
            "source",
            TEXT,
            "write_strategy",
            orNull(TEXT),
            "pattern",
            orNull(TEXT),
            "source_system",
            orNull(TEXT),
            "depends_on",
            TEXTS,
            "route",
            TEXT,
            "readers",
            orNull(TEXT),
            "caveats",
            TEXTS,
            "partition_by",
            TEXTS,
            "columns",
            listOf(
                object(
                    "name",
                    TEXT,
                    "type",
                    TEXT,
                    "source_name",
                    orNull(TEXT),
                    "source_type",
                    orNull(TEXT))),
            "changes",
            TEXTS,
            "checks",
            OPEN,
            "expected_rows",
            orNull(object("low", NUMBER, "expected", NUMBER, "high", NUMBER, "explanation", TEXT)),
            "learned",
            object("runs", NUMBER, "key", TEXTS, "columns", TEXT_VALUES),
            "warnings",
            TEXTS,
            "guards",
            GUARDS,
            "guard_origins",
            ORIGINS,
            "drift",
            orNull(DRIFT),
            "drift_origins",
            DRIFT_ORIGINS));
    all.put("Copy", answer("name", TEXT, "file", TEXT));
    all.put("Plans", answer("loads", listOf(named("Plan"))));
    Object[] ofOneLoad = {
      "name",
      TEXT,
      "guards",
      GUARDS,
      "guard_origins",
      ORIGINS,
      "drift",
      orNull(DRIFT),
      "drift_origins",
      DRIFT_ORIGINS
    };
    Map<String, Object> guards =
        answer(
            Stream.concat(Arrays.stream(ofOneLoad), Stream.of("loads", listOf(object(ofOneLoad))))
                .toArray());
    guards.put("required", List.of("schema_version", "ok", "errors", "loads"));
    guards.put("description", "The guards of a single load are also at the top.");
    all.put("Guards", guards);
    all.put(
        "GuardHistory",
        answer(
            "entries",
            listOf(
                object(
                    "at",
                    TIME,
                    "actor",
                    TEXT,
                    "kind",
                    keyword(HistoryEntry.Kind.values()),
                    "summary",
                    TEXT,
                    "run_id",
                    orNull(NUMBER)))));
  }

  private static void addUsers(Map<String, Object> all) {
    all.put(
        "Users",
        answer(
            "users",
            listOf(
                object("name", TEXT, "grants", TEXTS, "has_password", FLAG, "created_at", TIME))));
    all.put(
        "Tokens",
        answer(
            "tokens",
            listOf(object("id", NUMBER, "user", TEXT, "label", TEXT, "created_at", TIME))));
    all.put(
        "IssuedToken",
        answer("id", NUMBER, "user", TEXT, "label", TEXT, "created_at", TIME, "token", TEXT));
    all.put(
        "UserHistory",
        answer(
            "entries", listOf(object("at", TIME, "actor", TEXT, "user", TEXT, "summary", TEXT))));
  }

  private static void addRequests(Map<String, Object> all) {
    all.put(
        "Requests",
        answer(
            "requests",
            listOf(
                object(
                    "id",
                    NUMBER,
                    "user",
                    TEXT,
                    "assistant",
                    TEXT,
                    "kind",
                    keyword(Proposal.Kind.values()),
                    "summary",
                    TEXT,
                    "reason",
                    orNull(TEXT),
                    "asked_at",
                    TIME,
                    "expires_at",
                    TIME,
                    "status",
                    keyword(AssistantRequest.Status.values()),
                    "decided_by",
                    orNull(TEXT),
                    "decided_at",
                    orNull(TIME),
                    "run_id",
                    orNull(NUMBER),
                    "error",
                    orNull(TEXT)))));
  }

  private static void addProject(Map<String, Object> all) {
    all.put(
        "Status", answer("user", TEXT, "grants", TEXTS, "today", DATE, "project_problems", TEXTS));
    all.put(
        "Workflows",
        answer(
            "workflows",
            listOf(
                object(
                    "name",
                    TEXT,
                    "schedule",
                    TEXT,
                    "timezone",
                    TEXT,
                    "run",
                    TEXTS,
                    "verify",
                    TEXTS,
                    "ignore_error",
                    FLAG,
                    "last_slot",
                    orNull(TIME),
                    "next_slot",
                    orNull(TIME),
                    "running",
                    FLAG,
                    "last_runs",
                    listOf(
                        object("id", NUMBER, "name", TEXT, "status", keyword(RunStatus.values()))),
                    "held_by",
                    listOf(NUMBER),
                    "problem",
                    orNull(TEXT)))));
  }

  /** With the fields that every answer has. */
  private static Map<String, Object> answer(Object... namesAndSchemas) {
    return object(
        Stream.concat(
                Stream.of("schema_version", NUMBER, "ok", FLAG, "errors", TEXTS),
                Arrays.stream(namesAndSchemas))
            .toArray());
  }

  private static Map<String, Object> object(Object... namesAndSchemas) {
    Map<String, Object> properties = Documents.object(namesAndSchemas);
    return Documents.object(
        "type", "object", "properties", properties, "required", List.copyOf(properties.keySet()));
  }

  private static Map<String, Object> ofEach(List<Rule> rules, Map<String, Object> value) {
    Map<String, Object> properties = new LinkedHashMap<>();
    rules.forEach(rule -> properties.put(rule.setting(), value));
    return Documents.object("type", "object", "properties", properties);
  }

  private static Map<String, Object> type(String name) {
    return Map.of("type", name);
  }

  private static Map<String, Object> listOf(Map<String, Object> item) {
    return Documents.object("type", "array", "items", item);
  }

  private static Map<String, Object> keyword(Enum<?>[] constants) {
    return Documents.object("type", "string", "enum", List.of(constants));
  }

  private static Map<String, Object> orNull(Map<String, Object> schema) {
    return anyOf(schema, type("null"));
  }

  private static Map<String, Object> anyOf(Map<String, Object> one, Map<String, Object> other) {
    return Map.of("anyOf", List.of(one, other));
  }
}
