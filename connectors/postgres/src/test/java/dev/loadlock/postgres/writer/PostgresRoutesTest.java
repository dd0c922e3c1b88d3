package dev.loadlock.postgres.writer;

import static dev.loadlock.testkit.Outcomes.failed;
import static dev.loadlock.testkit.Outcomes.published;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.pipeline.RunOutcome;
import dev.loadlock.postgres.capture.PostgresDatabaseKind;
import dev.loadlock.project.Connectors;
import dev.loadlock.testkit.DatabaseRig;
import dev.loadlock.testkit.PostgresServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresRoutesTest extends InDatabase {
  private static final String APP =
      """
      create type mood as enum ('ok'); create table e (id int, n numeric, j jsonb, a int[], m mood, s varchar(9));
      insert into e values (1, 0.98765432109876543210987, '{"k": 9007199254740995}', '{{1},{2}}', 'ok', '\\N'),
        (2, 'NaN', null, '{}', null, '')
      """;

  @Test
  void theConnectionsMemoryLimitBindsTheEngineThatReadsForIt() {
    connection += "memory_limit = '1GB'\n";
    published(1, loadQuery("select current_setting('memory_limit') as share"));
    assertThat(sql("table raw.t")).containsExactly("572.2 MiB");
  }

  @Test
  void aSourceThatNeedsMoreThanTheMemoryLimitSpills() {
    connection += "memory_limit = '500MB'\n";

    // The distinct texts take 300 MB, and the engine's share of the limit is 225 MB.
    published(
        1,
        loadQuery(
            "select count(*) as n from (select distinct repeat('x', 1000) || range from range(300000))"));

    assertThat(sql("table raw.t")).containsExactly("300000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"in place", "piped"})
  void rowsArriveInTheirOwnTypesAndEachOnce(String route) {
    PostgresServer server = PostgresServer.shared();
    String app = route.equals("piped") ? server.createDatabase("select") : database.database();
    server.sql(app, APP);
    DatabaseRig project =
        new DatabaseRig(
            folder,
            new Connectors(
                List.of(), List.of(new PostgresDatabaseKind()), List.of(new PostgresTargetKind())),
            """
            [targets.only]
            connection = 'only'
            [connections.only]
            %s
            [connections.app]
            %s
            [sources.app]
            kind = 'postgres'
            connection = 'app'
            [sources.app.tables.'public.e']
            name = 't'
            write_strategy = 'append'
            cursor_column = 'id'
            where = "j is null or j ? 'k'"
            """
                .formatted(
                    database.connectionSettings(), server.connectionSettings(app, "postgres")));
    published(2, project.run("t"));
    server.sql(app, "insert into e (id) values (2), (3)");
    RunOutcome second = project.run("t");
    published(2, second);
    assertThat(second.steps()).noneMatch(step -> step.name().equals("Columns"));
    assertThat(declaredTypes())
        .containsExactly("integer", "numeric", "jsonb", "integer[]", "text", "text");
    assertThat(sql("table raw.t")).containsExactlyInAnyOrderElementsOf(server.sql(app, "table e"));

    database.execute("alter table raw.t alter s type varchar(2)");
    server.sql(app, "insert into e (id, s) values (4, 'abc')");
    failed(project.run("t")).contains("\"abc\"", "character varying(2)");
  }
}
