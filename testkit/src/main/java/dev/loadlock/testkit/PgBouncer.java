package dev.loadlock.testkit;

import dev.loadlock.core.run.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;

/** A throwaway PgBouncer on a free loopback port, before a {@link PostgresServer}. */
public final class PgBouncer implements AutoCloseable {
  private final Path home = Files.createTempDirectory("loadlock-pgbouncer-");
  private final int port = Programs.freePort();
  private final Process process;

  /** Each connection to the server is made as {@code user}, in a pool of this {@code mode}. */
  public PgBouncer(PostgresServer server, String mode, String user, String password)
      throws IOException {
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path settings =
        Files.writeString(
            home.resolve("pgbouncer.ini"),
            """
        [databases]
        * = host=127.0.0.1 port=%d user=%s password='%s'
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = %s
        server_round_robin = 1
        ignore_startup_parameters = extra_float_digits
        """
                .formatted(server.port(), user, password, port, mode));
    Path log = home.resolve("log");
    process =
        new ProcessBuilder(
                PostgresServer.withoutRoot(
                    List.of(Programs.servers("pgbouncer") + "/pgbouncer", settings.toString())))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (!Files.readString(log).contains("process up")) {
      if (!process.isAlive()) {
        throw new IllegalStateException("PgBouncer did not start: " + Files.readString(log));
      }
      new Cancellation().sleep(Duration.ofMillis(20));
    }
  }

  public int port() {
    return port;
  }

  /** The lines under {@code [connections.NAME]}. */
  public String connectionSettings(String database) {
    return "kind = 'postgres'\nhost = '127.0.0.1'\nport = %d\nuser = 'any'\ndatabase = '%s'\n"
        .formatted(port, database);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    Programs.run(List.of("rm", "-rf", home.toString()));
  }
}
