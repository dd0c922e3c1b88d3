package dev.loadlock.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * A project with something in every store, as a release left it. {@link #main} writes the archives
 * in {@code testkit/fixtures}, and tests unpack them.
 */
public final class StoredProject {
  public enum Target {
    DUCKDB,
    POSTGRES,
    FILES,
    SPARK
  }

  public static final String PASSWORD = "correct horse";

  // The runs that the archives hold.
  public static final String SECOND_ORDERS = "5";
  public static final String SECOND_EVENTS = "6";
  public static final String BLOCKED_PRICES = "7";

  private static final String DUMP = "database.sql";
  private static final String FOR_EVER =
      "keep_blocked = '36500d'\nundo = { runs = 3, keep = '36500d' }\n";
  private static final String LAKE =
      """
      [connections.shop]
      kind = 'sqlite'
      database = 'shop.db'
      [sources.shop]
      kind = 'sqlite'
      connection = 'shop'
      [sources.shop.tables.orders]
      name = 'orders'
      write_strategy = 'append'
      cursor_column = 'id'
      %1$s[sources.events]
      kind = 'files'
      path = 'events'
      write_strategy = 'append'
      %1$s[sources.prices]
      kind = 'files'
      path = 'prices.csv'
      %1$s[targets.lake]
      connection = 'lake'
      """
          .formatted(FOR_EVER);
  private static final String WAREHOUSE =
      """
      [dimensions.dim_order]
      unique_key = ['id']
      [transformations.order_dimension]
      table = 'dim_order'
      source_system = 'shop'
      pattern = 'diff_upsert'
      sql = 'select id, (select count(*) from raw.orders) as orders_then from raw.orders'
      """;

  private final Target target;
  private final Path folder;
  private String database = "";
  private String spark = "";

  private StoredProject(Target target, Path folder) {
    this.target = target;
    this.folder = folder;
  }

  /** Takes the launcher of a release, its format version, and the targets to write archives for. */
  public static void main(String[] arguments) throws IOException {
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      Target target = Target.valueOf(name.toUpperCase(Locale.ROOT));
      StoredProject project = new StoredProject(target, Files.createTempDirectory("loadlock-"));
      project.connect(() -> SparkCluster.start(List.of()).address());
      project.fill(arguments[0]);
      project.pack(Integer.parseInt(arguments[1]));
    }
  }

  /** {@code spark} gives a server's address, and is asked only for that target. */
  public static StoredProject unpack(
      int format, Target target, Path folder, Supplier<String> spark) {
    StoredProject project = new StoredProject(target, folder);
    project.shell("tar -xzf \"$1\"", project.archive(format).toString());
    project.connect(spark);
    if (target == Target.POSTGRES) {
      project.postgresProgram("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-f", DUMP);
    }
    project.moveRuns();
    return project;
  }

  public String token() {
    try {
      return Files.readString(folder.resolve("token")).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The PostgreSQL database that holds the target and the run log. */
  public String database() {
    return database;
  }

  public void addOrder(int id) {
    editSqlite("shop.db", "insert into orders values (%d, 'item %<d')".formatted(id));
  }

  /** A run remembers its server's port and database, which are others in each test. */
  private void moveRuns() {
    if (target == Target.POSTGRES) {
      PostgresServer server = PostgresServer.shared();
      server.sql(
          database,
          "update _loadlock_state.attempts set target = regexp_replace(target, ':[0-9]+/db[0-9]+', ':%d/%s')"
              .formatted(server.port(), database));
    } else if (target == Target.SPARK) {
      editSqlite(".loadlock/state.db", "update attempts set target = '" + spark + "/stored'");
    }
  }

  private void editSqlite(String file, String sql) {
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(file));
        Statement statement = shop.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private void fill(String launcher) {
    editSqlite("shop.db", "create table orders (id integer primary key, item text)");
    addOrder(1);
    addOrder(2);
    String prelude = "launcher=$1; ll() { LOADLOCK_ACTOR=etl \"$launcher\" \"$@\"; }\n";
    shell(
        prelude
            + """
            mkdir events
            printf 'id,what\\n1,open\\n2,close\\n' >events/a.csv
            printf 'id,what\\n3,open\\n' | gzip >events/b.csv.gz
            (echo id,price; seq -f '%g,9.50' 10) >prices.csv
            for load in orders events prices; do ll load $load; done
            ll load $2
            """,
        launcher,
        target == Target.FILES ? "prices" : "order_dimension");
    addOrder(3);
    shell(
        prelude
            + """
            printf 'id,what\\n4,close\\n' >events/c.csv
            printf 'id,price\\n1,9.90\\n' >prices.csv
            ll load orders
            ll load events
            ll load prices || [ $? = 3 ]
            [ "$2" = FILES ] || ll load order_dimension
            ll guards set prices --delete-ratio 30%
            printf %s "$3" | ll users add reader --grant admin --password-stdin
            ll users token reader --json | grep -o 'llk_[A-Za-z0-9_-]*' >token
            """,
        launcher,
        target.name(),
        PASSWORD);
  }

  private void pack(int format) {
    if (target == Target.POSTGRES) {
      postgresProgram("pg_dump", "--no-owner", "-f", DUMP);
    }
    shell(
        "mkdir -p \"$(dirname \"$1\")\"; tar --owner=0 --group=0 --exclude=loadlock.toml -czf \"$1\" .",
        archive(format).toString());
  }

  private Path archive(int format) {
    return Programs.checkout()
        .resolve(
            "testkit/fixtures/format-%d/%s.tar.gz"
                .formatted(format, target.name().toLowerCase(Locale.ROOT)));
  }

  private void connect(Supplier<String> sparkServer) {
    String connection =
        switch (target) {
          case DUCKDB -> "kind = 'duckdb'\ndatabase = 'warehouse.duckdb'\n";
          case FILES -> "kind = 'filesystem'\nroot = 'lake'\n";
          case POSTGRES -> {
            database = PostgresServer.shared().createDatabase("select");
            yield PostgresServer.shared().connectionSettings(database, "postgres")
                + "[state]\nconnection = 'lake'\n";
          }
          case SPARK -> {
            spark = sparkServer.get();
            yield sparkSettings();
          }
        };
    SampleFiles.write(
        folder.resolve("loadlock.toml"),
        LAKE + "[connections.lake]\n" + connection + (target == Target.FILES ? "" : WAREHOUSE));
  }

  // Iceberg stores whole paths. Behind a mount point they are the same in any folder.
  private String sparkSettings() {
    return """
        kind = 'spark'
        remote = '%1$s'
        catalog = 'stored'
        [connections.lake.spark_conf]
        '%2$s' = 'org.apache.iceberg.spark.SparkCatalog'
        '%2$s.type' = 'jdbc'
        '%2$s.jdbc.schema-version' = 'V1'
        '%2$s.uri' = 'jdbc:sqlite:%3$s/catalog.db?busy_timeout=30000&synchronous=off'
        '%2$s.warehouse' = 'viewfs://stored/project/tables'
        '%2$s.hadoop.fs.viewfs.mounttable.stored.link./project' = 'file://%3$s'
        """
        .formatted(spark, "spark.sql.catalog.stored", folder);
  }

  private void postgresProgram(String program, String... arguments) {
    List<String> words =
        new ArrayList<>(
            List.of(
                Programs.servers("postgres") + "/" + program,
                "--dbname=postgresql://postgres@127.0.0.1:%d/%s"
                    .formatted(PostgresServer.shared().port(), database)));
    words.addAll(List.of(arguments));
    shell("\"$@\"", words.toArray(String[]::new));
  }

  private void shell(String script, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("bash", "-ec", "cd \"$0\"\n" + script, folder.toString()));
    command.addAll(List.of(arguments));
    Programs.run(command);
  }
}
