package dev.loadlock.bench;

import dev.loadlock.sql.Quote;
import dev.loadlock.testkit.Programs;
import dev.loadlock.testkit.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A CSV file from a bucket, or into one, against curl's transfer and a load on the disk. */
final class ThroughBucket implements Case {
  private static final int COLUMNS = 12;
  private static final String CONNECTION = "[connections.lake]\n";
  private static final String TARGET = "[targets.lake]\nconnection = 'lake'\n";

  enum Role {
    SOURCE,
    TARGET
  }

  private final S3Server server;
  private final String bucket;
  private final Path folder;
  private final Path local;
  private final Role role;
  private final String rows;

  ThroughBucket(Path folder, Role role, long rows) {
    Programs.servers("install-s3proxy");
    this.server = S3Server.shared();
    this.bucket = server.createBucket();
    this.folder = folder;
    this.local = folder.resolve("local");
    this.role = role;
    this.rows = Workload.rows(rows, COLUMNS);
  }

  @Override
  public void prepare() throws Exception {
    Workload.export(folder, rows, Files.createDirectory(local).resolve("rows.csv"));
    String connection = CONNECTION + server.connectionSettings(bucket);
    String source = Workload.filesSource("rows.csv");
    if (role == Role.SOURCE) {
      curl("-T", "rows.csv", "rows.csv");
      Workload.configure(folder, connection + source + "connection = 'lake'\n");
      Workload.configure(local, source);
    } else {
      Workload.configure(folder, connection + TARGET + Workload.filesSource("local/rows.csv"));
      Workload.configure(
          local, CONNECTION + "kind = 'filesystem'\nroot = 'lake'\n" + TARGET + source);
    }
  }

  @Override
  public Timing baseline() throws Exception {
    if (role == Role.SOURCE) {
      return curl("-o", "rows.csv", "rows.csv").then(Workload.firstLoad(local));
    }
    Timing load = Workload.load(local);
    try (Stream<Path> files = Files.list(local.resolve("lake/raw/t"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".parquet")).toList()) {
        load = load.then(curl("-T", file.toString(), "uploaded.parquet"));
      }
    }
    return load;
  }

  @Override
  public Timing loadlock() throws Exception {
    return Workload.firstLoad(folder);
  }

  @Override
  public void verify() throws Exception {
    if (role == Role.SOURCE) {
      Workload.verifyInDuckDb(folder, rows, COLUMNS);
      return;
    }
    curl("-o", "manifest.json", "_loadlock/raw/t/manifest.json");
    String manifest = Files.readString(local.resolve("manifest.json"));
    curl("-o", "loaded.parquet", ServerProcess.find("\"(raw/t/[^\"]+)\"", manifest));
    String loaded = Quote.literal(local.resolve("loaded.parquet").toString());
    Workload.verify(
        Workload.inWarehouse(local, "(" + rows + ")", COLUMNS),
        Workload.inWarehouse(local, loaded, COLUMNS));
  }

  private Timing curl(String direction, String file, String key)
      throws IOException, InterruptedException {
    return Timing.of(
        local,
        List.of(
            "curl",
            "-sSf",
            "--aws-sigv4",
            "aws:amz:" + S3Server.REGION + ":s3",
            "--user",
            S3Server.ACCESS_KEY + ":" + S3Server.SECRET_KEY,
            "--header",
            "x-amz-content-sha256: UNSIGNED-PAYLOAD",
            direction,
            file,
            server.endpoint() + "/" + bucket + "/" + key));
  }
}
