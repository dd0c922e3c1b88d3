package dev.loadlock.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.app.cli.Cli;
import dev.loadlock.app.mcp.AssistantServer;
import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.control.context.Caller;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.requests.AssistantRequest;
import dev.loadlock.control.users.Forbidden;
import dev.loadlock.control.users.Grant;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.project.Refusal;
import dev.loadlock.testkit.Polling;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

/** The SDK's own client talks to {@code loadlock mcp} in another process. */
class AssistantsTest {
  private static final String PASSWORD = "correct horse battery";
  private static final String LOOSEN =
      "{'names': ['t'], 'guards': {'delete_ratio': '90%'}, 'reason': 'a smaller catalogue'}";
  private Sandbox box;
  private String token;
  private Workspace server;
  private McpSyncClient client;
  private StdioClientTransport transport;
  private Consumer<McpSchema.JSONRPCMessage> sent = message -> {};

  @BeforeEach
  void aLoadedTableAndItsUser(@TempDir Path folder) {
    box = new Sandbox(folder);
    box.source();
    box.ids(10);
    box.oneRun(0, "load");
    box.ids(2);
    server = Workspace.open(folder, Main.caller(box.environment, new Cancellation()));
    server
        .users()
        .add(
            "analyst",
            Grant.parseAll(List.of("lake.view,lake.edit,lake.execute")),
            Optional.empty());
    token = server.users().issueToken("analyst", "").secret();
  }

  @AfterEach
  void disconnect() {
    if (client != null) {
      client.closeGracefully();
    }
    server.close();
  }

  private void connect(UnaryOperator<McpClient.SyncSpec> abilities, String... flags) {
    ServerParameters command =
        ServerParameters.builder(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .args(
                Stream.concat(
                        Stream.of(
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Main.class.getName(),
                            "mcp",
                            "-c",
                            box.folder.toString()),
                        Stream.of(flags))
                    .toList())
            .addEnvVar("LOADLOCK_TOKEN", token)
            .build();
    transport =
        new StdioClientTransport(command, McpJsonDefaults.getMapper()) {
          @Override
          public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
            sent.accept(message);
            return super.sendMessage(message);
          }
        };
    client =
        abilities
            .apply(
                McpClient.sync(transport)
                    .clientInfo(McpSchema.Implementation.builder("desk bot", "1").build())
                    .initializationTimeout(Duration.ofMinutes(1))
                    .requestTimeout(Duration.ofMinutes(1)))
            .build();
    client.initialize();
  }

  private McpSchema.CallToolResult result(String tool, String arguments) {
    return client.callTool(
        McpSchema.CallToolRequest.builder(tool)
            .arguments(McpJsonDefaults.getMapper(), arguments.replace('\'', '"'))
            .build());
  }

  private JsonNode call(String tool, String arguments) {
    McpSchema.CallToolResult result = result(tool, arguments);
    JsonNode document = Sandbox.parse(((McpSchema.TextContent) result.content().get(0)).text());
    assertThat(result.isError()).isEqualTo(!document.get("ok").asBoolean());
    return document;
  }

  private long pending(String tool, String arguments) {
    JsonNode reply = call(tool, arguments);
    assertThat(reply.at("/request/status").asText()).as(reply.toString()).isEqualTo("pending");
    return reply.at("/request/id").asLong();
  }

  @Test
  void aBrokenProjectFileNamesNoLoadToANarrowedUser() {
    connect(UnaryOperator.identity());
    box.source("[sources.payroll]\nkind = 'nonsense'");
    assertThat(call("list_loads", "{}").toString())
        .contains("cannot be opened")
        .doesNotContain("payroll");

    server.users().setGrants("analyst", List.of(Grant.ADMIN));
    assertThat(call("list_loads", "{}").at("/problems/0/message").asText())
        .contains("sources.payroll.kind");
  }

  @Test
  void aRequestThatIsGrantedInTheConsoleWhileItsQuestionIsOpenIsNoError() {
    String session = signIn("boss", "admin");
    connect(
        client ->
            client
                .capabilities(McpSchema.ClientCapabilities.builder().elicitation().build())
                .elicitation(
                    form -> {
                      server.requests().grant(1, session, work -> null);
                      return new McpSchema.ElicitResult(McpSchema.ElicitResult.Action.CANCEL, null);
                    }));

    JsonNode reply = call("set_guards", LOOSEN);
    assertThat(reply.get("ok").asBoolean()).isTrue();
    assertThat(reply.at("/request/status").asText()).isEqualTo("granted");
  }

  @Test
  void weakeningOrAcceptingDriftWaitsForAPerson() {
    connect(UnaryOperator.identity());
    pending("set_guards", "{'names': ['t'], 'drift': false}");
    pending("set_guards", "{'names': ['t'], 'drift': {'scale': 'warn'}}");
    long id = pending("run_load", "{'names': ['t'], 'accept_drift': true}");
    assertThat(call("show_request", "{'id': " + id + "}").at("/request/summary").asText())
        .startsWith("Load t whatever drift finds");
    assertThat(call("set_guards", "{'names': ['t'], 'drift': 'on'}").get("drift").asBoolean())
        .isTrue();
  }

  private String signIn(String user, String grants) {
    server.users().add(user, Grant.parseAll(List.of(grants)), Optional.of(PASSWORD));
    return server.users().signIn(user, PASSWORD, "127.0.0.1").orElseThrow();
  }

  private AssistantRequest grant(long id, String session) {
    return server
        .requests()
        .grant(id, session, work -> work.apply(RunListener.NONE).runs().get(0).run());
  }

  private String limit() {
    return box.json(0, "guards", "show", "t").at("/guards/delete_ratio").asText();
  }

  private List<String> actors() {
    return box.json(0, "guards", "history", "t").findValuesAsText("actor");
  }

  @Test
  void weakeningAGuardWaitsForAPersonInTheConsole() {
    box.source("unique_key = ['id']");
    connect(plain -> plain);
    long request = pending("set_guards", LOOSEN);
    assertThat(pending("set_guards", LOOSEN)).isEqualTo(request);
    long off =
        pending(
            "set_guards",
            "{'names': ['t'], 'guards': {'empty_source': false, 'delete_ratio': '10%'}}");
    long warn = pending("set_guards", "{'names': ['t'], 'guards': {'delete_ratio': 'warn'}}");
    for (String looser :
        List.of(
            "'key_loss': '51%'",
            "'key_loss': 'off'",
            "'lost_column': 'warn'",
            "'growth': '81%'",
            "'erosion': false",
            "'volume': 'off'")) {
      pending("set_guards", "{'names': ['t'], 'guards': {" + looser + "}}");
    }
    assertThat(limit()).isEqualTo("50%");
    assertThat(actors()).isEmpty();

    String viewer = signIn("viewer", "lake.view");
    String admin = signIn("admin", "admin");
    assertThatThrownBy(() -> grant(request, token))
        .isInstanceOf(Forbidden.class)
        .hasMessageContaining("signed in to the console");
    assertThatThrownBy(() -> grant(request, viewer)).hasMessageContaining("needs lake.edit");
    assertThatThrownBy(() -> server.requests().decline(request, viewer))
        .hasMessageContaining("needs lake.edit");
    assertThat(grant(request, admin).effect().summary())
        .isEqualTo("Change the guard Delete ratio of t from On (50%) to On (90%).");
    assertThatThrownBy(() -> grant(request, admin)).hasMessageContaining("no longer pending");
    assertThatThrownBy(() -> grant(warn, admin)).hasMessageContaining("Things have changed");
    server.requests().decline(off, admin);
    assertThatThrownBy(() -> grant(off, admin)).hasMessageContaining("declined");
    assertThat(limit()).isEqualTo("90%");
    assertThat(call("show_request", "{'id': " + request + "}").at("/request/decided_by").asText())
        .isEqualTo("admin");

    // Looser than the file, but stricter than what is in force.
    assertThat(
            call("set_guards", "{'names': ['t'], 'guards': {'delete_ratio': '60%'}}")
                .has("request"))
        .isFalse();
    assertThat(
            call("set_guards", "{'names': ['t'], 'guards': {'delete_ratio': '20%'}}")
                .has("request"))
        .isFalse();
    long reset = pending("reset_guards", "{'names': ['t']}");
    assertThat(call("show_guard_history", "{'name': 't'}").findValuesAsText("actor"))
        .containsExactly(
            "analyst via desk-bot",
            "analyst via desk-bot",
            "analyst via desk-bot, granted by admin");

    Caller now = Main.caller(box.environment, new Cancellation());
    try (Workspace tomorrow =
        Workspace.open(
            box.folder,
            new Caller(
                now.identity(),
                now.connectors(),
                now.stateServers(),
                now.environment(),
                Clock.offset(now.clock(), Duration.ofHours(25)),
                now.ids(),
                now.cancellation()))) {
      String session = tomorrow.users().signIn("admin", PASSWORD, "127.0.0.1").orElseThrow();
      assertThatThrownBy(() -> tomorrow.requests().grant(reset, session, work -> null))
          .hasMessageContaining("expired");
    }
    assertThat(limit()).isEqualTo("20%");
  }

  @Test
  void everyWayPastAGuardWaitsAndThenRunsOnce() {
    connect(plain -> plain);
    assertThat(call("plan", "{}").at("/loads/0/name").asText()).isEqualTo("t");
    assertThat(call("run_load", "{'names': ['t']}").at("/runs/0/blocked_by/0").asText())
        .isEqualTo("guards.delete_ratio");
    assertThat(call("restart_run", "{'id': 2}").at("/runs/0/actor").asText())
        .isEqualTo("analyst via desk-bot");
    assertThat(call("rerun_without_guards", "{'id': 1}").at("/errors/0").asText())
        .contains("not stopped by a guard");
    pending("run_load", "{'names': ['t'], 'skip_guards': true}");
    long rerun = pending("rerun_without_guards", "{'id': 2, 'reason': 'expected'}");
    box.write("t.csv", "id,v\n1,\"cut off");
    box.oneRun(1, "load", "t", "--skip-guards");
    box.ids(2);
    pending("restart_run", "{'id': 3}");
    assertThat(box.count("raw.t")).isEqualTo(10);

    String admin = signIn("admin", "admin");
    List<CompletableFuture<Boolean>> clicks =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(() -> grant(rerun, admin))
                        .handle((granted, refusal) -> refusal == null))
            .limit(2)
            .toList();
    assertThat(clicks.stream().map(CompletableFuture::join)).containsExactlyInAnyOrder(true, false);
    assertThat(call("show_request", "{'id': " + rerun + "}").at("/request/run_id").asInt())
        .isEqualTo(4);
    assertThat(call("list_runs", "{}").get("runs")).hasSize(4);
    assertThat(box.count("raw.t")).isEqualTo(2);
  }

  @Test
  void approvingAndUndoingWaitAndAGrantCoversOnlyTheRowsThatItNamed() {
    box.oneRun(3, "load");
    connect(plain -> plain);
    assertThat(call("inspect_run", "{'id': 2}").get("removed").asInt()).isEqualTo(8);
    long outdated = pending("approve_run", "{'id': 2, 'reason': 'expected'}");
    box.oneRun(3, "runs", "restart", "2");
    String admin = signIn("admin", "admin");
    assertThatThrownBy(() -> grant(outdated, admin)).hasMessageContaining("Run 2 has ended since");
    assertThat(box.count("raw.t")).isEqualTo(10);

    assertThat(
            grant(pending("approve_run", "{'id': 2, 'reason': 'expected'}"), admin)
                .effect()
                .summary())
        .contains("removes 8");
    assertThat(actors()).containsExactly("analyst via desk-bot, granted by admin");
    long undo = pending("undo_run", "{'id': 3}");
    assertThat(box.count("raw.t")).isEqualTo(2);
    grant(undo, admin);
    assertThat(box.count("raw.t")).isEqualTo(10);
  }

  @Test
  void goingBackWaitsAndAGrantCoversOnlyTheRunsThatItNamed() {
    box.ids(11);
    box.oneRun(0, "load");
    connect(plain -> plain);
    long outdated = pending("undo_to_run", "{'id': 1}");
    box.oneRun(0, "load");
    String admin = signIn("admin", "admin");
    assertThatThrownBy(() -> grant(outdated, admin)).isInstanceOf(Refusal.class);
    assertThat(box.count("raw.t")).isEqualTo(11);

    assertThat(grant(pending("undo_to_run", "{'id': 1}"), admin).effect().summary())
        .contains("undoes 2 runs: 2, 3");
    assertThat(box.count("raw.t")).isEqualTo(10);
  }

  @Test
  void aClientWithFormsAsksThePersonItself() {
    List<String> questions = new CopyOnWriteArrayList<>();
    Queue<ElicitResult> answers =
        new ConcurrentLinkedQueue<>(
            List.of(
                new ElicitResult(ElicitResult.Action.CANCEL, null),
                    new ElicitResult(ElicitResult.Action.DECLINE, null),
                new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", false)),
                    new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true))));
    connect(
        plain ->
            plain
                .capabilities(McpSchema.ClientCapabilities.builder().elicitation().build())
                .elicitation(
                    form -> {
                      questions.add(form.message());
                      return answers.remove();
                    }));
    for (String status : List.of("pending", "declined", "declined")) {
      assertThat(call("set_guards", LOOSEN).at("/request/status").asText()).isEqualTo(status);
      assertThat(limit()).isEqualTo("50%");
    }
    assertThat(call("set_guards", LOOSEN).at("/loads/0/guards/delete_ratio").asText())
        .isEqualTo("90%");
    assertThat(questions.get(0)).contains("from On (50%) to On (90%)", "a smaller catalogue");
    assertThat(actors()).containsExactly("analyst via desk-bot, granted by analyst");
  }

  @Test
  void unrestrictedAsksNobodyAndStillHasOnlyItsUsersGrants() {
    connect(plain -> plain, "--unrestricted");
    JsonNode changed = call("set_guards", LOOSEN);
    assertThat(changed.get("ok").asBoolean()).isTrue();
    assertThat(changed)
        .isEqualTo(call("show_guards", "{'name': 't'}"))
        .isEqualTo(box.json(0, "guards", "show", "t"));
    assertThat(limit()).isEqualTo("90%");
    assertThat(
            call("run_load", "{'names': ['t'], 'skip_guards': true}")
                .at("/runs/0/guards_skipped")
                .asBoolean())
        .isTrue();
    assertThat(actors()).containsExactly("analyst via desk-bot", "analyst via desk-bot");
    assertThat(server.requests().list()).isEmpty();
    for (String wrong :
        List.of(
            "{'names': ['t'], 'skip_gaurds': true}",
            "{'names': ['']}",
            "{}",
            "{'names': ['t'], 'date': 'today'}")) {
      assertThat(result("run_load", wrong).isError()).as(wrong).isTrue();
    }
    box.source(
        "[facts.totals]\n[transformations.sums]\ntable = 'totals'\nsource_system = 'shop'",
        "pattern = 'truncate_insert_full'\nsql = 'select id from raw.t'");
    assertThat(call("run_load", "{'names': ['sums']}").at("/errors/0").asText())
        .contains("needs warehouse.execute");
    server.users().setGrants("analyst", Grant.parseAll(List.of("lake.view,warehouse.execute")));
    assertThat(call("run_load", "{'names': ['sums']}").at("/runs/0/rows/published").asInt())
        .isEqualTo(2);
    assertThat(call("run_load", "{'names': ['t']}").at("/errors/0").asText())
        .contains("needs lake.execute");
    assertThat(call("list_loads", "{}").at("/loads/0/last_run/id").asInt()).isEqualTo(2);
    assertThat(call("list_loads", "{}").at("/loads/0/table").asText()).isEqualTo("raw.t");
    server.users().revokeToken("analyst", 1);
    assertThat(call("list_loads", "{}").at("/errors/0").asText()).contains("LOADLOCK_TOKEN");
  }

  @Test
  void standardOutputHoldsTheProtocolAlone() {
    Sandbox.Result refused = box.run("mcp");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.out()).isEmpty();
    box.environment.put("LOADLOCK_TOKEN", token);
    String input =
        """
        {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "pipe", "version": "1"}}}
        {"jsonrpc": "2.0", "method": "notifications/initialized"}
        not a message
        {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "show_guards", "arguments": {"name": "t"}}}
        """;
    StringWriter out = new StringWriter();
    Terminal terminal =
        new Terminal(
            new Screen(new PrintWriter(out), 0, false),
            new Screen(new PrintWriter(new StringWriter()), 0, false),
            "loadlock",
            new ByteArrayInputStream(input.getBytes(UTF_8)));
    assertThat(
            Cli.run(
                new String[] {"mcp"},
                box.folder,
                () -> Main.caller(box.environment, new Cancellation()),
                terminal))
        .isZero();
    assertThat(out.toString().lines().map(line -> Sandbox.parse(line).get("id").asText()))
        .containsExactlyInAnyOrder("1", "null", "2");
  }

  private void slowTable() {
    box.write(
        "slow.py",
        "import time\nfrom loadlock import table\n\n@table\ndef slow():\n    while True:\n        yield {'id': 1}\n        time.sleep(0.01)\n");
    box.source("[sources.code]\nkind = 'python'\npath = 'slow.py'");
  }

  private String statusOf(int run) {
    return box.json(0, "runs", "show", "" + run).at("/runs/0/status").asText();
  }

  @Test
  void aCallTellsItsProgressAndItsRunCanBeStopped() throws Exception {
    slowTable();
    List<String> heard = new CopyOnWriteArrayList<>();
    connect(abilities -> abilities.progressConsumer(notice -> heard.add(notice.message())));
    CompletableFuture<McpSchema.CallToolResult> load =
        CompletableFuture.supplyAsync(
            () ->
                client.callTool(
                    McpSchema.CallToolRequest.builder("run_load")
                        .arguments(Map.of("names", List.of("code")))
                        .progressToken("p")
                        .build()));
    Polling.until(() -> heard.stream().anyMatch(message -> message.contains("reading")));
    assertThat(call("stop_run", "{'id': 2}").get("ok").asBoolean()).isTrue();
    assertThat(load.get().isError()).isTrue();
    assertThat(statusOf(2)).isEqualTo("failed");
  }

  @Test
  void cancellingACallRollsItsRunBackAndNoOther() {
    slowTable();
    List<Object> ids = new CopyOnWriteArrayList<>();
    sent =
        message -> {
          if (message instanceof McpSchema.JSONRPCRequest request) {
            ids.add(request.id());
          }
        };
    connect(UnaryOperator.identity());
    CompletableFuture<?> load =
        CompletableFuture.runAsync(() -> result("run_load", "{'names': ['code']}"));
    Polling.until(() -> server.runs().list(Optional.empty(), 5).size() == 2);
    transport
        .sendMessage(
            new McpSchema.JSONRPCNotification(
                "2.0", "notifications/cancelled", Map.of("requestId", ids.get(ids.size() - 1))))
        .block();
    Polling.until(() -> server.runs().show(2).summary().contains("cancelled its call"));
    box.ids(10);
    assertThat(call("run_load", "{'names': ['t']}").get("ok").asBoolean()).isTrue();
    assertThat(load).isNotDone();
  }

  @Test
  void aRequestWithoutTheHandshakeIsAnsweredSoThatItsClientCanFallBack() {
    StringWriter out = new StringWriter();
    String request =
        "{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"server/discover\",\"params\":{\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\"}}}\n";
    Caller caller = Main.caller(Map.of("LOADLOCK_TOKEN", token), new Cancellation());
    new AssistantServer(any -> Workspace.open(box.folder, caller), caller, false)
        .serve(new ByteArrayInputStream(request.getBytes(UTF_8)), new PrintWriter(out));
    assertThat(Sandbox.parse(out.toString()).get("id").asInt()).isEqualTo(7);
    assertThat(out.toString()).contains("-32601", "Send initialize first");
  }
}
