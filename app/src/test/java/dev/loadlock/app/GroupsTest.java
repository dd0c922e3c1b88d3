package dev.loadlock.app;

import static dev.loadlock.app.GroupedShop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.app.CapturedApp.Into;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Refusal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GroupsTest {
  private static final String MOST_INVOICES_GO =
      "delete from invoice where id > 2; delete from line where invoice > 2; update staff set name = 'z'";
  private static final String LINES_UNGUARDED =
      "[sources.app.tables.line]\nguards = { delete_ratio = false }";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void namingOneMemberRunsAllUnderOneGroupId(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    Map<String, JsonNode> runs = shop.runs(0, "load", "app__line");
    assertThat(runs).hasSize(3);
    assertThat(runs.values().stream().map(run -> run.get("group").asText())).containsOnly("shop");
    assertThat(runs.values().stream().map(run -> run.get("group_id")).distinct()).hasSize(1);
    shop.assertEqual();
    shop.trade();
    assertThat(shop.runs(0, "load", "shop").get("app__line").get("group_id"))
        .isNotEqualTo(runs.get("app__line").get("group_id"));
    shop.assertEqual();
  }

  @Test
  void aMemberIsAdvisedAFullRefreshSinceItsRepairIsRefused() {
    String incremental =
        "[sources.app.tables.invoice]\nwrite_strategy = 'merge'\ncursor_column = 'id'";
    GroupedShop shop = new GroupedShop(folder, Into.DUCKDB);
    shop.configure(incremental);
    shop.runs(0, "load");
    shop.change("update invoice set total = 11 where id = 2");
    String differs = shop.box.run("verify", "app__invoice").all();
    shop.configure(incremental, "where = 'id > 0'");
    assertThat(List.of(differs, shop.box.run("plan").all(), shop.box.run("load").all()))
        .allSatisfy(
            message ->
                assertThat(message)
                    .containsOnlyOnce("loadlock load app__invoice --full-refresh")
                    .doesNotContain("--repair"));
    shop.runs(0, "load", "app__invoice", "--full-refresh");
    shop.assertEqual();
  }

  @ParameterizedTest
  @EnumSource
  void aBlockedMemberStopsAllAndAnyMemberApprovesAndUndoesAll(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.configure(LINES_UNGUARDED);
    shop.runs(0, "load");
    List<List<String>> before = shop.loaded();
    shop.change(MOST_INVOICES_GO);
    List<List<String>> held = shop.source();
    Map<String, JsonNode> runs = shop.runs(3, "load");
    assertThat(shop.loaded()).isEqualTo(before);
    assertThat(runs.get("app__staff").get("error").asText())
        .contains("app__invoice (run " + id(runs, "invoice") + ")");
    assertThat(shop.box.run("inspect", id(runs, "staff")).out())
        .contains("raw.app__staff", "raw.app__invoice", "raw.app__line");

    shop.change("update staff set name = 'later'");
    Map<String, JsonNode> approved = shop.runs(0, "approve", id(runs, "staff"), "--reason", "ok");
    assertThat(approved).hasSize(3);
    assertThat(shop.loaded()).isEqualTo(held);
    assertThat(shop.runs(0, "undo", id(approved, "line"))).hasSize(3);
    assertThat(shop.loaded()).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void discardAndRestartActOnAll(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.runs(0, "load");
    shop.change(MOST_INVOICES_GO);
    Map<String, JsonNode> runs = shop.runs(3, "load");
    shop.box.json(0, "discard", id(runs, "staff"));
    assertThat(shop.box.run("approve", id(runs, "invoice"), "--reason", "x").status()).isNotZero();
    assertThat(shop.box.count("raw.app__invoice")).isEqualTo(10);

    runs = shop.runs(3, "load");
    shop.change(
        "insert into invoice select i, 1, 5 from generate_series(3, 10) i;"
            + "insert into line select i, (i + 1) / 2, 5 from generate_series(5, 20) i");
    Map<String, JsonNode> restarted = shop.runs(0, "runs", "restart", id(runs, "staff"));
    assertThat(id(restarted, "line")).isEqualTo(id(runs, "line"));
    shop.assertEqual();
  }

  @ParameterizedTest
  @EnumSource
  void aFactReadsTheStagedRowsAndItsFailureStopsTheTablesThatFedIt(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.members = "'app', 'sales'";
    shop.configure(GroupedShop.FACT, "checks.not_null = ['amount']");
    shop.runs(0, "load", "--test");
    assertThat(shop.box.run("sql", "select * from raw.app__line").status()).isNotZero();
    shop.runs(0, "load");
    shop.trade();
    shop.runs(0, "load", "app__staff");
    assertThat(shop.query("select sum(amount) from mart.sales")).containsExactly("97");

    List<List<String>> before = shop.loaded();
    shop.change("insert into invoice values (12, 1, 0)");
    Map<String, JsonNode> runs = shop.runs(3, "load");
    assertThat(runs.get("app__invoice").get("error").asText()).contains("fill_sales");
    assertThat(shop.loaded()).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void aFactIsHeldWithItsInputsAndApprovedAsItWasJudged(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.members = "'app', 'sales'";
    shop.configure("guards = { delete_ratio = false }", GroupedShop.FACT);
    shop.runs(0, "load");
    shop.change(MOST_INVOICES_GO + "; create table extra as select 1 as id");
    Map<String, JsonNode> runs = shop.runs(3, "load");
    assertThat(shop.box.count("mart.sales")).isEqualTo(10);
    assertThat(shop.box.run("sql", "select * from raw.app__extra").status()).isNotZero();
    Map<String, JsonNode> approved = shop.runs(0, "approve", id(runs, "extra"), "--reason", "ok");
    shop.assertEqual();
    assertThat(shop.box.count("mart.sales")).isEqualTo(2);
    assertThat(shop.box.count("raw.app__extra")).isOne();
    shop.runs(0, "undo", id(approved, "staff"));
    assertThat(shop.box.count("mart.sales")).isEqualTo(10);
    assertThat(shop.box.count("raw.app__line")).isEqualTo(20);
  }

  @ParameterizedTest
  @EnumSource
  void referencesAreCheckedAgainstTheStagedParent(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.configure(
        "[sources.app.tables.line]", "checks.references.invoice = 'raw.app__invoice.id'");
    shop.runs(0, "load");
    shop.trade();
    shop.runs(0, "load");
    shop.assertEqual();
    List<List<String>> before = shop.loaded();
    shop.change("delete from invoice where id = 2");
    assertThat(shop.runs(3, "load").get("app__line").get("error").asText()).contains("references");
    assertThat(shop.loaded()).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void quarantinedRowsStayOutOfAnApprovedGroup(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.members = "'app', 'sales'";
    shop.configure(
        LINES_UNGUARDED,
        "checks.references.invoice = 'raw.app__invoice.id'",
        "checks.quarantine = { checks = ['references'], max = '50%' }",
        GroupedShop.FACT);
    shop.runs(0, "load");
    shop.change(MOST_INVOICES_GO + "; insert into line values (99, 5, 1)");
    shop.runs(0, "approve", id(shop.runs(3, "load"), "line"), "--reason", "ok");
    assertThat(shop.query("select id from raw.app__line")).containsExactly("1", "2", "3", "4");
    assertThat(shop.query("select id from raw.app__line_quarantine")).containsExactly("99");
  }

  @ParameterizedTest
  @EnumSource
  void aMemberThatFailsLeavesAllOld(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.members = "'app', 'sales'";
    shop.configure(GroupedShop.FACT);
    shop.runs(0, "load");
    List<List<String>> before = shop.loaded();
    shop.trade();
    shop.configure(GroupedShop.FACT.replace("l.amount", "l.amuont"));
    Map<String, JsonNode> runs = shop.runs(1, "load");
    assertThat(runs.get("fill_sales").get("error").asText()).contains("amuont");
    assertThat(runs.get("app__line").get("error").asText()).contains("fill_sales", "failed");
    assertThat(shop.loaded()).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void capturedTablesAreHeldAndApprovedTogetherAndThenGoOn(Into into) {
    GroupedShop shop = new GroupedShop(folder, into).captured();
    shop.runs(0, "load");
    shop.trade();
    shop.runs(0, "load");
    shop.assertEqual();
    List<List<String>> before = shop.loaded();
    shop.change(MOST_INVOICES_GO);
    Map<String, JsonNode> runs = shop.runs(3, "load");
    assertThat(shop.loaded()).isEqualTo(before);
    shop.runs(0, "approve", id(runs, "staff"), "--reason", "ok");
    shop.assertEqual();
    shop.change("create table extra (id int primary key); insert into extra values (1)");
    shop.change("insert into line values (30, 2, 1)");
    shop.runs(0, "load");
    shop.assertEqual();
    assertThat(shop.box.count("raw.app__extra")).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void aMergeTakesTheSourcesPrimaryKey(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.members = "";
    shop.configure("write_strategy = 'merge'");
    shop.runs(0, "load");
    shop.change("update line set amount = 6 where id = 1");
    shop.runs(0, "load");
    shop.assertEqual();
    shop.change("create table keyless as select 1 as id");
    assertThat(shop.box.run("load", "app__keyless").all()).contains("unique_key");
  }

  @Test
  void aNewPostgresTableGetsTheSourcesPrimaryKeySoAReplaceLeavesEqualRowsAlone() {
    GroupedShop shop = new GroupedShop(folder, Into.POSTGRES);
    shop.members = "";
    shop.configure();
    shop.runs(0, "load");
    String versions = "select id || ' ' || xmin from raw.app__line";
    List<String> before = shop.query(versions);
    shop.change("update line set amount = 6 where id = 1");
    shop.runs(0, "load");
    shop.assertEqual();
    assertThat(shop.query(versions).stream().filter(before::contains)).hasSize(19);
  }

  @ParameterizedTest
  @EnumSource
  void aBlockedGroupWithANewColumnIsHeldButNotApprovedOnceItHasGrown(Into into) {
    GroupedShop shop = new GroupedShop(folder, into);
    shop.members = "'app', 'sales'";
    String other = GroupedShop.FACT.replace("sales", "other");
    shop.configure(GroupedShop.FACT, other);
    shop.runs(0, "load");
    shop.change(MOST_INVOICES_GO + "; alter table line add note text default 'n'");
    String run = id(shop.runs(3, "load", "shop"), "line");
    shop.members += ", 'other'";
    shop.configure(GroupedShop.FACT, other);
    assertThat(shop.box.refused("approve", run, "--reason", "ok").get(0)).contains("runs restart");
    shop.members = "'app', 'sales'";
    shop.configure(GroupedShop.FACT, other);
    shop.runs(0, "approve", run, "--reason", "ok");
    shop.assertEqual();
  }

  @Test
  void guardsAreSkippedForAGroupOfWhichOnlySomeHaveThem() {
    Sandbox box = filesGroup("'a', 'b'", "write_strategy = 'append'");
    box.json(0, "load");
    box.write("a.csv", "id\n");
    box.json(0, "load", "g", "--skip-guards");
    assertThat(box.count("raw.a")).isZero();
  }

  @Test
  void aWorkflowIsHiddenFromWhoeverMayNotSeeTheWholeGroupThatItRan() {
    Sandbox box = filesGroup("'a', 'b'", "[workflows.w]\nschedule = '@yearly'\nrun = 'a'");
    box.json(0, "workflows", "tick");
    box.json(0, "users", "add", "ann", "--grant", "lake.view:a", "--no-password");
    try (Workspace workspace = box.open()) {
      assertThat(workspace.workflows().list()).hasSize(1);
      assertThat(workspace.as(workspace.users().show("ann").identity()).workflows().list())
          .isEmpty();
    }
  }

  @Test
  void everyActionNeedsTheGrantsOnAllMembers() {
    Sandbox box = filesGroup("'a', 'b'");
    box.json(0, "load");
    box.write("a.csv", "id\n");
    long run = box.json(3, "load").at("/runs/0/id").asLong();
    box.json(0, "users", "add", "boss", "--grant", "admin", "--no-password");
    box.json(
        0,
        "users",
        "add",
        "ann",
        "--grant",
        "lake.view,lake.edit:a,lake.execute:a",
        "--no-password");
    try (Workspace workspace = box.open()) {
      Workspace ann = workspace.as(workspace.users().show("ann").identity());
      LocalDate today = LocalDate.of(2026, 1, 1);
      List<ThrowingCallable> actions =
          List.of(
              () ->
                  ann.runs()
                      .load(
                          new LoadRequest(List.of("a"), RunParameters.on(today), today, 1),
                          RunListener.NONE),
              () ->
                  ann.reviews()
                      .approve(new InspectedRows(run, Optional.empty()), "x", RunListener.NONE),
              () -> ann.undos().undo(1, Optional.empty(), RunListener.NONE));
      actions.forEach(action -> assertThatThrownBy(action).isInstanceOf(Refusal.class));
    }
    assertThat(box.count("raw.a")).isEqualTo(2);
    assertThat(box.json(0, "runs", "list").get("runs")).hasSize(4);
  }

  @Test
  void badGroupsFailThePlanWithFileAndLine() {
    assertThat(filesGroup("'a'", "[groups.other]\nloads = ['a', 'b']").refused("plan"))
        .singleElement()
        .asString()
        .contains("loadlock.toml:", "a", "group");
    assertThat(filesGroup("'a', 'nothing'").refused("plan").get(0))
        .contains("loadlock.toml:2", "nothing");
    assertThat(filesGroup("'a', 'b'", "write_strategy = 'append'\nbatch_files = 1").refused("plan"))
        .singleElement()
        .asString()
        .contains("loadlock.toml:2", "batch_files");
    String twoTargets =
        "target = 'y'\n[targets.x]\nconnection = 'x'\n[targets.y]\nconnection = 'y'\n"
            + "[connections.x]\nkind = 'duckdb'\ndatabase = 'x.db'\n[connections.y]\nkind = 'duckdb'\ndatabase = 'y.db'";
    Sandbox box = new Sandbox(folder);
    box.write("loadlock.toml", project("'a', 'b'", "target = 'x'", twoTargets));
    assertThat(box.refused("plan").get(0)).contains("loadlock.toml:2", "different targets");
    String between =
        "[facts.f]\n[transformations.t%s]\ntable = 'f'\nsource_system = '%1$s'\npattern = 'truncate_insert_full'\nsql = 'select 1 as id'\ndepends_on = ['%s']";
    assertThat(
            filesGroup(
                    "'a', 't2'",
                    between.formatted(1, "a"),
                    between.formatted(2, "t1").replace("[facts.f]", ""))
                .refused("plan")
                .get(0))
        .contains("loadlock.toml:2", "t1");
  }

  @Test
  void aTargetThatCommitsOneTableAtATimeIsRefused() {
    Sandbox box =
        filesGroup(
            "'a', 'b'",
            "[targets.out]\nconnection = 'out'\n[connections.out]\nkind = 'filesystem'\nroot = 'out'");
    assertThat(box.refused("plan").get(0))
        .contains("loadlock.toml:2", "cannot commit several tables at once");
  }

  private Sandbox filesGroup(String members, String... lines) {
    Sandbox box = new Sandbox(folder);
    box.write("a.csv", "id\n1\n2\n");
    box.write("b.csv", "id\n1\n2\n");
    box.write("loadlock.toml", project(members, "", String.join("\n", lines)));
    return box;
  }

  private static String project(String members, String ofA, String ofB) {
    return "[groups.g]\nloads = [%s]\n[sources.a]\nkind = 'files'\npath = 'a.csv'\n%s\n[sources.b]\nkind = 'files'\npath = 'b.csv'\n%s"
        .formatted(members, ofA, ofB);
  }
}
