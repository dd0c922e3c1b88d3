package dev.loadlock.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.duckdb.DuckDBDriver;

/**
 * 1,000 rows of 12 columns into a new file, against a JVM that opens a new file and selects 1. That
 * JVM has two jars and an archive of its classes.
 */
record SmallCsv(Path folder) implements Case {
  private static final int COLUMNS = 12;
  private static final String ROWS = Workload.rows(1_000, COLUMNS);

  @Override
  public void prepare() throws Exception {
    Workload.export(folder, ROWS, folder.resolve("rows.csv"));
    Workload.configure(folder, Workload.filesSource("rows.csv"));
    packBaseline();
    selectOne("-XX:ArchiveClassesAtExit=bare.jsa");
    if (!Files.exists(folder.resolve("bare.jsa"))) {
      throw new IllegalStateException("This JVM could not archive the baseline's classes.");
    }
  }

  // Only classes from a jar can be archived.
  private void packBaseline() throws IOException {
    String name = BareDuckDb.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar =
            new JarOutputStream(Files.newOutputStream(folder.resolve("bare.jar")));
        InputStream bytes = requireNonNull(ClassLoader.getSystemResourceAsStream(name))) {
      jar.putNextEntry(new JarEntry(name));
      bytes.transferTo(jar);
    }
  }

  @Override
  public Timing baseline() throws Exception {
    return selectOne("-XX:SharedArchiveFile=bare.jsa");
  }

  private Timing selectOne(String archive)
      throws IOException, InterruptedException, URISyntaxException {
    Files.deleteIfExists(folder.resolve("bare.duckdb"));
    Path driver =
        Path.of(DuckDBDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> options = List.of(archive, "-cp", driver + ":bare.jar");
    return Timing.ofMain(folder, options, BareDuckDb.class, "bare.duckdb", "select 1");
  }

  @Override
  public Timing loadlock() throws Exception {
    return Workload.firstLoad(folder);
  }

  @Override
  public void verify() throws Exception {
    Workload.verifyInDuckDb(folder, ROWS, COLUMNS);
  }
}
