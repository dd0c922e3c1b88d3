package dev.loadlock.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadlock.app.cli.Cli;
import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.requests.Proposal;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.core.guard.BuiltInGuards.DeleteRatioGuard;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.testkit.SampleFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs commands in a throwaway folder, inside the test's own process. */
final class Sandbox {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  final Path folder;
  final Map<String, String> environment = new HashMap<>(Map.of("LOADLOCK_ACTOR", "etl"));
  int terminalWidth;
  String input = "";

  record Result(int status, String out, String err) {
    String all() {
      return out + err;
    }
  }

  Sandbox(Path folder) {
    this.folder = folder;
  }

  void write(String name, String text) {
    SampleFiles.write(folder.resolve(name), text);
  }

  /** A project whose only load is the files source {@code t}, from {@code t.csv}. */
  void source(String... settings) {
    write(
        "loadlock.toml",
        "[sources.t]\nkind = 'files'\npath = 't.csv'\n" + String.join("\n", settings));
  }

  void ids(int count) {
    write(
        "t.csv",
        IntStream.range(0, count)
            .mapToObj(id -> id + ",v" + id + "\n")
            .collect(joining("", "id,v\n", "")));
  }

  Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new Screen(new PrintWriter(out), terminalWidth, terminalWidth > 0),
            new Screen(new PrintWriter(err), terminalWidth, terminalWidth > 0),
            "loadlock",
            new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)));
    int status =
        Cli.run(arguments, folder, () -> Main.caller(environment, new Cancellation()), terminal);
    return new Result(status, out.toString(), err.toString());
  }

  /** The service layer, as the command line has it. */
  Workspace open() {
    return Workspace.open(folder, Main.caller(environment, new Cancellation()));
  }

  /** Leaves a pending request, in which a user's assistant asks for another delete ratio. */
  void requestDeleteRatio(String user, String load, String change, String reason) {
    try (Workspace workspace = open()) {
      workspace
          .as(workspace.users().show(user).identity().through("desk-bot"))
          .requests()
          .propose(
              Proposal.setGuards(
                  List.of(load), Map.of(DeleteRatioGuard.RULE, change), Optional.of(reason)),
              unasked -> Optional.empty(),
              RunListener.NONE);
    }
  }

  JsonNode json(int status, String... arguments) {
    Result result =
        run(Stream.concat(Arrays.stream(arguments), Stream.of("--json")).toArray(String[]::new));
    assertThat(result.status()).as(result.all()).isEqualTo(status);
    JsonNode document = parse(result.out());
    assertThat(document.get("ok").asBoolean()).isEqualTo(status == 0);
    return document;
  }

  static JsonNode parse(String json) {
    try {
      return new ObjectMapper()
          .enable(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(json);
    } catch (IOException e) {
      throw new AssertionError(json, e);
    }
  }

  /** The one run that a command prints. */
  JsonNode oneRun(int status, String... arguments) {
    JsonNode runs = json(status, arguments).get("runs");
    assertThat(runs).hasSize(1);
    return runs.get(0);
  }

  List<String> refused(String... arguments) {
    return texts(json(2, arguments).get("errors"));
  }

  long count(String table) {
    return json(0, "sql", "select count(*) from " + table).at("/rows/0/0").asLong();
  }

  static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }
}
