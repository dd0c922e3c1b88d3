package dev.loadlock.app;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.loadlock.testkit.Polling;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the console shows and does while other people act too. Each test has a project. */
class OnCallConsoleTest {
  private static final String PASSWORD = "correct horse";
  private static Chromium chromium;

  private Sandbox box;
  private Served server;
  private Window window;

  @BeforeAll
  static void launch() {
    chromium = new Chromium();
  }

  @AfterAll
  static void quit() {
    chromium.close();
  }

  @BeforeEach
  void serve(@TempDir Path folder) {
    box = new Sandbox(folder);
    box.source();
    box.input = PASSWORD;
    box.json(0, "users", "add", "admin", "--grant", "admin", "--password-stdin");
    server = new Served(box);
    window = chromium.open(server.address);
  }

  @AfterEach
  void theBrowserSawNoFault() {
    window.close();
    server.close();
    assertThat(window.faults).isEmpty();
  }

  private void export(int first, int last) {
    box.write(
        "t.csv",
        IntStream.rangeClosed(first, last)
            .mapToObj(sku -> sku + ",v" + sku + "\n")
            .collect(joining("", "sku,v\n", "")));
  }

  private void load(int status, int first, int last) {
    export(first, last);
    box.oneRun(status, "load", "t");
  }

  private String guard(String load, String guard) {
    return box.json(0, "guards", "show", load).at("/guards/" + guard).asText();
  }

  @Test
  void approvingRowsThatARestartHasReplacedIsRefusedAndThePageCatchesUp() {
    load(0, 1, 100);
    load(3, 1, 30);
    window.page.clock().install();
    window.signIn("admin", PASSWORD, "/runs/2/inspection");
    assertThat(window.region("Removed rows")).containsText("v31");
    window.page.clock().pauseAt(System.currentTimeMillis() + 60_000);
    export(71, 100);
    box.oneRun(3, "runs", "restart", "2");

    window.link("Approve").click();
    assertThat(window.alert()).containsText("restarted since attempt 1");
    window.button("Close").last().click();
    window.page.clock().resume();
    assertThat(window.region("Held rows")).containsText("Attempt 2");
    window.link("Approve").click();
    window.field("Reason").fill("Seen.");
    window.confirm("Approve");
    assertThat(window.title()).containsText("Published");
    assertThat(box.count("raw.t where sku > 70")).isEqualTo(30);

    window.page.navigate("/runs/2");
    assertThat(window.page.getByRole(AriaRole.MAIN)).not().containsText("If this is expected");
  }

  @Test
  void anApprovalThatACheckBlocksOffersTheRestartThatItAsksFor() {
    load(0, 1, 100);
    load(3, 1, 30);
    box.source("checks = { min_rows = 50 }");
    box.oneRun(3, "approve", "2", "--reason", "expected");
    export(1, 100);

    window.signIn("admin", PASSWORD, "/runs/3");
    window.link("restart run #2").click();
    window.confirm("Restart");
    assertThat(window.title()).containsText("Published");
    window.page.navigate("/");
    assertThat(window.region("Needs attention")).containsText("Nothing needs attention");
  }

  @Test
  void aStaleGrantsDialogSavesNothingAndTheLastAdminStaysOne() {
    box.json(0, "users", "add", "dev", "--grant", "lake.view,lake.edit", "--no-password");
    window.signIn("admin", PASSWORD, "/users/dev");
    window.link("Edit grants").click();
    window.field("lake.execute").check();
    box.json(0, "users", "grants", "dev", "lake.view,lake.view:t");
    window.button("Save grants").click();
    assertThat(window.alert()).containsText("changed meanwhile");
    window.page.reload();
    assertThat(window.region("Grants")).containsText("lake.view:t narrows nothing");

    window.page.navigate("/users/admin");
    window.link("Edit grants").click();
    window.page.getByLabel("Admin: everything").uncheck();
    window.button("Save grants").click();
    assertThat(window.alert()).containsText("the last admin");
  }

  @Test
  void settingAllShownHoldsAgainstAnEditMeanwhileSurvivesAFilterAndCanBeTakenBack() {
    box.source("[sources.other]\nkind = 'files'\npath = 't.csv'");
    window.signIn("admin", PASSWORD, "/batch");
    Locator changes = window.page.locator("[data-changes]");
    window.field("Delete ratio guard of all shown").selectOption("off");
    assertThat(changes).hasText("2 loads changed");
    window.field("Delete ratio guard of all shown").selectOption("");
    assertThat(changes).hasText("No changes yet");

    window.field("Delete ratio guard of t").selectOption("warn");
    window.field("Delete ratio % of t").fill("10");
    window.page.locator(".search input").fill("oth");
    window.field("Empty source guard of all shown").selectOption("on");
    assertThat(changes).hasText("2 loads changed, 1 hidden by the filter");
    box.json(0, "guards", "set", "t", "other", "--empty-source", "off");
    window.leaveBy(window.button("Save changes"));

    assertThat(
            List.of(
                guard("other", "empty_source"),
                guard("t", "empty_source"),
                guard("t", "delete_ratio")))
        .containsExactly("true", "false", "warn:10%");
  }

  @Test
  void aLimitIsSavedWithOnlyWarn() {
    window.signIn("admin", PASSWORD, "/loads/t");
    Locator options = window.named(AriaRole.GROUP, "Delete ratio options");
    options.getByLabel("Limit (%)").fill("10");
    options.getByLabel("Only warn").check();
    window.leaveBy(window.button("Save guards"));
    assertThat(window.region("Data safety guards")).containsText("Delete ratio: Warn (10%)");
  }

  @Test
  void anUndoShowsInTheChartInTheCountsAndOnAPhone() {
    load(0, 1, 100);
    load(3, 1, 30);
    box.oneRun(0, "runs", "rerun", "2", "--skip-guards");
    window.signIn("admin", PASSWORD, "/loads/t");
    assertThat(window.region("Settings").locator("dd").last()).hasText("30");

    box.oneRun(0, "undo", "3");
    assertThat(window.region("Settings").locator("dd").last()).hasText("100");
    assertThat(window.page.locator(".chart:not(.spark) a.undone")).hasAttribute("href", "/runs/3");
    assertThat(window.page.locator(".chart:not(.spark) a.good"))
        .containsText("Restored, 100 rows put back");
    window.page.setViewportSize(390, 800);
    assertThat(window.row("#3").locator(".phone").last()).hasText("guards skipped · undone");
    assertThat(window.row("#3").locator(".phone").last()).isVisible();
  }

  @Test
  void aPhoneShowsACountWhole() throws SQLException {
    box.source("name = 'warehouse_stock_movements_by_day_and_location'");
    export(1, 3);
    box.oneRun(0, "load", "t", "--skip-guards");
    try (Connection log =
        DriverManager.getConnection("jdbc:sqlite:" + box.folder.resolve(".loadlock/state.db"))) {
      SourceApp.execute(log, "update table_sizes set row_count = 6000000");
    }
    window.signIn("admin", PASSWORD, "/");
    window.page.setViewportSize(390, 800);

    assertThat(window.region("Lake tables")).containsText("6,000,000");
    assertThat(
            window
                .region("Lake tables")
                .locator(".scroll")
                .evaluate("box => box.scrollWidth <= box.clientWidth"))
        .isEqualTo(true);
  }

  @Test
  void aRunsPageHasOneTimeZoneAHonestCountAndSamplesThatCanBeRead() {
    box.write(
        "loadlock.toml",
        "timezone = 'Asia/Tokyo'\n[sources.t]\nkind = 'files'\npath = 't.csv'\nunique_key = ['sku']");
    wide(1, 100, "same");
    box.oneRun(0, "load");
    wide(71, 110, "A long note. ".repeat(20));
    box.oneRun(3, "load");

    window.signIn("admin", PASSWORD, "/runs/2");
    assertThat(window.page.locator(".figures")).containsText("Would shrink by60");
    assertThat(window.region("Held rows")).containsText("removes 70");
    assertThat(window.region("Steps")).containsText("Asia/Tokyo");
    assertThat(window.page.getByRole(AriaRole.MAIN))
        .not()
        .containsText(Pattern.compile("UTC|\\dT\\d"));
    Locator changed = window.region("Changed rows");
    assertThat(changed.getByRole(AriaRole.COLUMNHEADER))
        .containsText(new String[] {"sku", "note", "c0"});
    window.button("Next changed rows").click();
    assertThat(changed.getByRole(AriaRole.CELL).first()).hasText("81");
    changed.locator("tr:not([hidden]) summary").first().click();
    assertThat(changed.locator("details[open] span")).isVisible();
  }

  private void wide(int first, int last, String note) {
    String header =
        IntStream.range(0, 24)
            .mapToObj(column -> ",c" + column)
            .collect(joining("", "sku", ",note\n"));
    box.write(
        "t.csv",
        IntStream.rangeClosed(first, last)
            .mapToObj(sku -> sku + ",some value".repeat(24) + "," + note + "\n")
            .collect(joining("", header, "")));
  }

  @Test
  void aNarrowedOperatorIsToldOfTheHoldAndAWorkflowShowsItsLastResult() {
    load(0, 1, 100);
    export(1, 30);
    box.json(
        0, "users", "add", "operator", "--grant", "lake.view:t,lake.execute:t", "--password-stdin");
    box.source(
        "[sources.secret]\nkind = 'files'\npath = 't.csv'",
        "[workflows.yearly]\nschedule = '@yearly'\nrun = ['t', 'secret']");
    Polling.until(() -> !box.json(0, "workflows", "list").at("/workflows/0/held_by").isEmpty());

    window.signIn("operator", PASSWORD, "/");
    assertThat(window.region("Needs attention")).containsText("Holds a schedule");
    window.leaveBy(window.link("Review run #2"));
    assertThat(window.page.getByRole(AriaRole.MAIN)).containsText("holds a workflow's schedule");
    assertThat(window.page.getByRole(AriaRole.MAIN))
        .not()
        .containsText(Pattern.compile("yearly|approve the"));
    window.leaveBy(window.button("Sign out"));

    window.signIn("admin", PASSWORD, "/workflows");
    assertThat(window.region("yearly")).containsText("1 blocked, 1 published");
  }

  @Test
  void aSlowSourceShowsItsStepsAndItsFirstRow() {
    box.write("loadlock.toml", "[sources.slow]\nkind = 'python'\npath = 'slow.py'");
    box.write(
        "slow.py",
        "import loadlock, time\n\n@loadlock.table\ndef pages():\n    yield {'id': 1}\n    time.sleep(600)\n");
    server.api(202, server.token("bot", "admin"), "POST /runs {'name': 'slow'}");

    window.signIn("admin", PASSWORD, "/runs/1");
    assertThat(window.page.locator("#activity")).hasText("Reading: 1 row");
    assertThat(window.region("Steps")).containsText("Extract");
  }

  @Test
  void aPurgeSaysHowManyRowsItErasesBeforeItDoes() {
    load(0, 1, 100);
    window.signIn("admin", PASSWORD, "/loads/t");
    window.link("Purge rows").click();
    window.field("Rows to erase").fill("sku > 97");
    window.field("Reason").fill("Request 204");
    window.button("Count the rows").click();
    assertThat(window.dialog("Erase 3 rows?")).isVisible();

    load(0, 1, 101);
    window.button("Erase for good").click();
    assertThat(window.dialog("Erase 4 rows?")).isVisible();
    window.confirm("Erase for good");
    assertThat(window.title()).containsText("Purged");
    assertThat(box.count("raw.t")).isEqualTo(97);
  }

  @Test
  void signingInReturnsToTheOpenPageAndAStaleTabSignsOut() {
    window.page.clock().install();
    window.signIn("admin", PASSWORD, "/loads/t");
    window.page.clock().pauseAt(System.currentTimeMillis() + 60_000);
    window.page.context().clearCookies();
    window.leaveBy(window.link("History"));
    window.field("Name").fill("admin");
    window.field("Password").fill(PASSWORD);
    window.leaveBy(window.button("Sign in"));
    assertThat(window.page).hasURL(server.address + "/loads/t");

    new Window(window.page.context().newPage(), server.address)
        .signIn("admin", PASSWORD, "/sign-in");
    window.leaveBy(window.button("Sign out"));
    window.page.navigate("/");
    assertThat(window.button("Sign in")).isVisible();
  }
}
