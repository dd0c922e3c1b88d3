package dev.loadlock.testkit;

import dev.loadlock.core.run.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway MariaDB or MySQL on a free loopback port. It stops with the JVM, and may run as root
 * or not.
 */
public final class MySqlServer {
  private static final Duration STARTUP = Duration.ofSeconds(90);
  private static @Nullable MySqlServer shared;

  private final boolean isMariaDb;
  private final Path programs;
  private final Path home = Files.createTempDirectory("loadlock-mariadb-");
  private final int port = Programs.freePort();
  private final AtomicInteger databases = new AtomicInteger();
  private final Process process;

  private MySqlServer(boolean isMariaDb, List<String> options) throws IOException {
    this.isMariaDb = isMariaDb;
    programs = Path.of(Programs.servers(isMariaDb ? "mariadb" : "mysql"));
    List<String> common =
        List.of(
            "--no-defaults",
            "--datadir=" + home.resolve("data"),
            "--user=" + System.getProperty("user.name"),
            isMariaDb ? "--innodb-log-file-size=16M" : "--innodb-redo-log-capacity=16M",
            isMariaDb ? "--skip-log-bin" : "--mysqlx=off",
            "--innodb-flush-log-at-trx-commit=0");
    List<String> install =
        new ArrayList<>(List.of(program(isMariaDb ? "mariadb-install-db" : "mysqld")));
    install.addAll(common);
    install.addAll(
        !isMariaDb
            ? List.of("--initialize-insecure")
            : List.of(
                "--auth-root-authentication-method=normal",
                "--skip-test-db",
                "--skip-name-resolve"));
    Programs.run(install);
    List<String> serve = new ArrayList<>(List.of(program(isMariaDb ? "mariadbd" : "mysqld")));
    serve.addAll(common);
    serve.addAll(
        List.of(
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + home.resolve("socket"),
            "--pid-file=" + home.resolve("pid"),
            "--skip-name-resolve",
            "--character-set-server=utf8mb4"));
    serve.addAll(options);
    process =
        new ProcessBuilder(serve)
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    long start = System.nanoTime();
    while (!Files.readString(home.resolve("log")).contains("ready for connections")) {
      if (!process.isAlive() || System.nanoTime() - start > STARTUP.toNanos()) {
        throw new IllegalStateException(
            "The server did not start: " + Files.readString(home.resolve("log")));
      }
      new Cancellation().sleep(Duration.ofMillis(50));
    }
    if (!isMariaDb) {
      sql(
          "mysql",
          "create user root@'127.0.0.1'; grant all on *.* to root@'127.0.0.1' with grant option");
    }
  }

  /** The server of this JVM, started on first use. */
  public static synchronized MySqlServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /**
   * A server of one's own, with further options. It is MySQL if LOADLOCK_TEST_MYSQL is {@code
   * mysql}.
   */
  public static MySqlServer start(String... options) {
    return start(!"mysql".equals(System.getenv("LOADLOCK_TEST_MYSQL")), options);
  }

  /** MySQL itself, whichever the other tests use. */
  public static MySqlServer startMySql(String... options) {
    return start(false, options);
  }

  public boolean isMariaDb() {
    return isMariaDb;
  }

  private static MySqlServer start(boolean isMariaDb, String... options) {
    try {
      return new MySqlServer(isMariaDb, List.of(options));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** Creates a database, runs a script in it, and returns its name. */
  public String createDatabase(String script) {
    String name = "db" + databases.incrementAndGet();
    sql("mysql", "create database " + name + "; use " + name + "; " + script);
    return name;
  }

  /** Runs statements as root, in UTC. Returns the rows, with tabs between their cells. */
  public List<String> sql(String database, String script) {
    try {
      // From a file, since the locale decides what becomes of an argument that is not ASCII.
      Path file =
          Files.writeString(
              Files.createTempFile(home, "script", ".sql"),
              "set time_zone = '+00:00'; " + script + ";\n");
      return Programs.run(
              List.of(
                  "sh",
                  "-c",
                  "exec \"$@\" < \"$0\"",
                  file.toString(),
                  program(isMariaDb ? "mariadb" : "mysql"),
                  "--no-defaults",
                  "--socket=" + home.resolve("socket"),
                  "--user=root",
                  "--default-character-set=utf8mb4",
                  "--batch",
                  "--skip-column-names",
                  database))
          .lines()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A FROM item whose column {@code seq} counts from 1 to this number, without being stored. */
  public String numbersUpTo(long last) {
    if (isMariaDb) {
      return "seq_1_to_" + last;
    }
    String digit = "json_table('[0,1,2,3,4,5,6,7,8,9]', '$[*]' columns (d bigint path '$'))";
    StringBuilder value = new StringBuilder("1");
    List<String> digits = new ArrayList<>();
    for (long place = 1; place < last; place *= 10) {
      value.append(" + d%1$d.d * %1$d".formatted(place));
      digits.add(digit + " d" + place);
    }
    return "(select %1$s seq from %2$s where %1$s <= %3$d) numbers"
        .formatted(value, String.join(", ", digits), last);
  }

  /** The lines under {@code [connections.NAME]}. */
  public String connectionSettings(String database, String user) {
    return "kind = 'mysql'\nhost = '127.0.0.1'\nport = %d\nuser = '%s'\ndatabase = '%s'\n"
        .formatted(port, user, database);
  }

  /** Debian puts the server in sbin, and its tools in the bin beside it. */
  private String program(String name) {
    Path own = programs.resolve(name);
    return (Files.exists(own) ? own : programs.resolveSibling("bin").resolve(name)).toString();
  }

  private void stop() {
    process.destroyForcibly().onExit().join();
    Programs.run(List.of("rm", "-rf", home.toString()));
  }
}
