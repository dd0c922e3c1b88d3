package dev.loadlock.files.reading;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.duckdb.DuckDbEngine;
import dev.loadlock.ports.source.SurveyRequest;
import dev.loadlock.ports.source.TemporaryFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Gives a survey's readers its request and temporary files. It is thread-safe. */
public final class ReadContext implements AutoCloseable {
  private final SurveyRequest request;
  private final int workers;
  private final boolean feedsEngine;
  private final AtomicLong rowsRead = new AtomicLong();
  private final List<Path> temporaryFiles = new ArrayList<>();

  public ReadContext(SurveyRequest request) {
    this(request, Parallel.WORKERS, !request.isPlan());
  }

  /** For a task on a cluster, which scans with so many threads and has no embedded engine. */
  public ReadContext(SurveyRequest request, int workers) {
    this(request, workers, false);
  }

  private ReadContext(SurveyRequest request, int workers, boolean feedsEngine) {
    this.workers = workers;
    this.request = request;
    this.feedsEngine = feedsEngine;
  }

  /** Whether an engine on this machine is to read the rows after their scan. */
  public boolean feedsEngine() {
    return feedsEngine;
  }

  public int workers() {
    return workers;
  }

  public ZoneId zone() {
    return request.zone();
  }

  public Cancellation cancellation() {
    return request.cancellation();
  }

  /** The caller must close the connection. */
  public Connection openEngine() throws SQLException {
    return DuckDbEngine.inMemory(request);
  }

  /** Counts rows towards the progress shown, and fails if the run was asked to stop. */
  public void advance(long rows) {
    request.cancellation().check();
    request.progress().report("reading", rowsRead.addAndGet(rows));
  }

  /** Puts cell text in parentheses after a space, or returns nothing if values are hidden. */
  public String aside(String text) {
    return request.showValues() ? " (" + Words.excerpt(text) + ")" : "";
  }

  /** Creates an empty file, which is deleted when this context closes. */
  public synchronized Path temporaryFile() throws IOException {
    Path file = Files.createTempFile(request.scratch().toAbsolutePath(), "files-", ".spool");
    temporaryFiles.add(file);
    return file;
  }

  /** Copies the rest of a stream to a temporary file. */
  public Path temporaryCopy(InputStream bytes) throws IOException {
    Path copy = temporaryFile();
    try (OutputStream output = TemporaryFiles.overwrite(copy)) {
      bytes.transferTo(output);
    }
    return copy;
  }

  public RunFailure cannotWrite(IOException cause) {
    return new RunFailure(
        "A temporary file could not be written in %s (%s). Make room there for an uncompressed copy of the files."
            .formatted(request.scratch(), cause.getMessage()),
        cause);
  }

  @Override
  public synchronized void close() {
    // A file that cannot be deleted must not fail a run that has published.
    temporaryFiles.removeIf(file -> file.toFile().delete());
  }
}
