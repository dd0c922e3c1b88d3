package dev.loadlock.bench;

import dev.loadlock.testkit.OpenSshServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A CSV file of about 500 MB over SFTP, against fetching it with {@code sftp} and loading that. */
final class CsvOverSftp implements Case {
  private static final int COLUMNS = 12;
  private static final String ROWS = Workload.rows(3_600_000, COLUMNS);

  private final OpenSshServer server = OpenSshServer.shared();
  private final Path file = server.createFolder().resolve("rows.csv");
  private final Path direct;
  private final Path fetched;

  CsvOverSftp(Path folder) {
    direct = folder;
    fetched = folder.resolve("fetched");
  }

  @Override
  public void prepare() throws Exception {
    Workload.export(direct, ROWS, file);
    // A file that has just been written would first be watched.
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofHours(1))));
    String source = "[sources.t]\nkind = 'files'\n" + Workload.CHECKS;
    Workload.configure(
        direct,
        "[connections.vendor]\n%s%sconnection = 'vendor'\npath = '%s'\n"
            .formatted(server.connectionSettings(server.port()), source, file));
    Workload.configure(Files.createDirectory(fetched), source + "path = 'rows.csv'\n");
    Files.writeString(
        fetched.resolve("known_hosts"),
        "[127.0.0.1]:%d %s\n"
            .formatted(server.port(), OpenSshServer.publicKey(server.hostKey("ed25519"))));
  }

  @Override
  public Timing baseline() throws Exception {
    Files.deleteIfExists(fetched.resolve("warehouse.duckdb"));
    Timing fetch =
        Timing.of(
            fetched,
            List.of(
                "sftp",
                "-q",
                "-F/dev/null",
                "-oBatchMode=yes",
                "-oIdentitiesOnly=yes",
                "-oUserKnownHostsFile=known_hosts",
                "-i" + server.userKey(),
                "-P" + server.port(),
                OpenSshServer.USER + "@127.0.0.1:" + file));
    Timing load = Workload.load(fetched);
    Files.delete(fetched.resolve("rows.csv"));
    return fetch.then(load);
  }

  @Override
  public Timing loadlock() throws Exception {
    Files.deleteIfExists(direct.resolve("warehouse.duckdb"));
    return Workload.load(direct);
  }

  @Override
  public void verify() throws Exception {
    Workload.verifyInDuckDb(direct, ROWS, COLUMNS);
  }

  @Override
  public void close() {
    file.toFile().delete();
  }
}
