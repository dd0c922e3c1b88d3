package dev.loadlock.postgres.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CapturedTypesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void edgeValuesArriveAsChangesJustAsInASnapshot(boolean intoPostgres) {
    App app = new App(folder, EdgeValues.table() + "; alter table t add primary key (id)");
    if (intoPostgres) {
      app.head =
          "[targets.lake]\nconnection = 'lake'\n[connections.lake]\n"
              + app.server.connectionSettings(app.server.createDatabase("select"), "postgres");
    }
    app.sql(
        "alter database DB set datestyle = 'German'; alter database DB set timezone = 'Asia/Tokyo'; alter database DB set extra_float_digits = -3; alter database DB set intervalstyle = sql_standard"
            .replace("DB", app.database));
    app.load();
    List<String> plain = app.loaded("*");

    app.kind = "postgres_cdc";
    app.load();
    assertThat(app.loaded("*")).isEqualTo(plain);
    app.sql("update t set id = id");
    assertThat(app.load().steps())
        .anyMatch(step -> step.message().contains(EdgeValues.ROWS + " changed, 0 deleted"))
        .noneMatch(step -> step.name().equals("Columns"));
    assertThat(app.loaded("*")).isEqualTo(plain);
    app.sql("select pg_drop_replication_slot('loadlock_app')");
  }
}
