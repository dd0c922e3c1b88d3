package dev.loadlock.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway PostgreSQL on a free loopback port. It stops with the JVM, and may run as root or
 * not.
 */
public final class PostgresServer {
  private static @Nullable PostgresServer shared;
  private static @Nullable PostgresServer newest;

  private final Path programs;
  private final Path home;
  private final int port;
  private final AtomicInteger databases = new AtomicInteger();

  /** {@code primary} makes it a standby of that server. */
  private PostgresServer(Path programs, @Nullable PostgresServer primary) throws IOException {
    this.programs = programs;
    home = Files.createTempDirectory("loadlock-postgres-");
    port = Programs.freePort();
    if (Programs.isRoot()) {
      Programs.run(List.of("chown", "postgres", home.toString()));
    }
    if (primary == null) {
      control("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync");
    } else {
      control(
          "pg_basebackup",
          "-h",
          "127.0.0.1",
          "-p",
          "" + primary.port,
          "-U",
          "postgres",
          "-R",
          "--checkpoint=fast",
          "--no-sync");
    }
    // Only the superuser is trusted, so that other roles' passwords are really checked.
    Files.writeString(
        dataFolder().resolve("pg_hba.conf"),
        "host all,replication postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    configure(
        "port = " + port,
        "unix_socket_directories = '" + home + "'",
        "listen_addresses = '127.0.0.1'",
        "fsync = off",
        "wal_level = logical",
        "max_replication_slots = 100",
        "max_wal_senders = 50");
    launch();
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
  }

  /** The server of this JVM, started on first use. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A server of one's own, for a test that changes its settings. */
  public static PostgresServer start() {
    return start(Path.of(Programs.servers("postgres")), null);
  }

  /** The newest version that the tests know, whichever the others use. Started on first use. */
  public static synchronized PostgresServer newest() {
    if (newest == null) {
      newest = startNewest();
    }
    return newest;
  }

  /** One of that version, for a test that changes its settings. */
  public static PostgresServer startNewest() {
    return start(Path.of(Programs.servers("postgres-18")), null);
  }

  public PostgresServer startStandby() {
    return start(programs, this);
  }

  /** Makes a standby a primary, with the WAL that it has. */
  public void promote() {
    control("pg_ctl", "-w", "promote");
  }

  private static PostgresServer start(Path programs, @Nullable PostgresServer primary) {
    try {
      return new PostgresServer(programs, primary);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  public Path dataFolder() {
    return home.resolve("data");
  }

  /** Creates a database, runs a script in it, and returns its name. */
  public String createDatabase(String script) {
    String name = "db" + databases.incrementAndGet();
    sql("postgres", "create database " + name);
    sql(name, script);
    return name;
  }

  /** Runs statements as the superuser. Returns the rows, with commas between their cells. */
  public List<String> sql(String database, String script) {
    return Programs.run(
            List.of(
                programs.resolve("psql").toString(),
                "-XqAt",
                "-F",
                ",",
                "-v",
                "ON_ERROR_STOP=1",
                "-h",
                "127.0.0.1",
                "-p",
                "" + port,
                "-U",
                "postgres",
                "-d",
                database,
                "-c",
                "set time zone 'UTC'; set client_min_messages = error; set client_encoding = 'UTF8'",
                "-c",
                script))
        .lines()
        .toList();
  }

  /** The lines under {@code [connections.NAME]}. */
  public String connectionSettings(String database, String user) {
    return "kind = 'postgres'\nhost = '127.0.0.1'\nport = %d\nuser = '%s'\ndatabase = '%s'\n"
        .formatted(port, user, database);
  }

  /** Takes a line of postgresql.conf. Only for a server of one's own. */
  public void restartWith(String setting) {
    configure(setting);
    control("pg_ctl", "-w", "-l", home.resolve("log").toString(), "restart");
  }

  /** Only for a server of one's own. */
  public void whileStopped(Runnable work) {
    control("pg_ctl", "-w", "stop");
    try {
      work.run();
    } finally {
      launch();
    }
  }

  /** Fails a session's writes to any file, as a full disk would. Only for a server of one's own. */
  public void denyWrites(int sessionPid) {
    asOwner(List.of("prlimit", "--pid=" + sessionPid, "--fsize=0", "--core=0"));
  }

  /** Returns once the server has no session left, and is not recovering from a crash. */
  public void awaitRecovery() throws InterruptedException {
    for (int attempt = 0; ; attempt++) {
      try {
        if (sql(
                "postgres",
                "select 1 from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid(); checkpoint")
            .isEmpty()) {
          return;
        }
      } catch (IllegalStateException e) {
        // Its own restart can give up over the file of an unlogged table. A second start succeeds.
        if (!Files.exists(dataFolder().resolve("postmaster.pid"))) {
          launch();
        }
      }
      if (attempt == 1200) {
        throw new IllegalStateException("The server has not recovered; see " + home);
      }
      Thread.sleep(50);
    }
  }

  private void launch() {
    control("pg_ctl", "-w", "-l", home.resolve("log").toString(), "start");
  }

  private void configure(String... settings) {
    try {
      Files.write(
          dataFolder().resolve("postgresql.conf"), List.of(settings), StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void control(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(programs.resolve(program).toString(), "-D", dataFolder().toString()));
    command.addAll(List.of(arguments));
    asOwner(command);
  }

  private static void asOwner(List<String> command) {
    Programs.run(withoutRoot(command));
  }

  /** Neither PostgreSQL nor PgBouncer runs as root. */
  static List<String> withoutRoot(List<String> command) {
    return Stream.concat(
            Programs.isRoot() ? Stream.of("runuser", "-u", "postgres", "--") : Stream.empty(),
            command.stream())
        .toList();
  }

  private void stop() {
    control("pg_ctl", "-m", "immediate", "stop");
    Programs.run(List.of("rm", "-rf", home.toString()));
  }
}
