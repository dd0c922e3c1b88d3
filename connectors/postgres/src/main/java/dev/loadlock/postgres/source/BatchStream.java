package dev.loadlock.postgres.source;

import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** One connection's binary COPY, read a batch at a time. */
final class BatchStream {
  private static final int MOST_ROWS = 2048;
  // Ends a batch of large values early, so that memory does not grow with their size.
  private static final long MOST_BYTES = 8 << 20;

  private final SourceSnapshot snapshot;
  private final String query;
  private final List<BatchColumn> columns;
  private final CopyDecoder decoder;
  private @Nullable CopyOut copy;
  private long total;
  private boolean finished;

  BatchStream(SourceSnapshot snapshot, String query, SelectQuery selection) {
    this.snapshot = snapshot;
    this.query = query;
    columns =
        selection.readings().stream()
            .map(reading -> new BatchColumn(reading.as().type(), MOST_ROWS))
            .toList();
    decoder = new CopyDecoder(columns, selection::misfit);
  }

  /** Returns the number of rows written, which is 0 only once the server has confirmed the last. */
  int fill(DuckDBDataChunkWriter chunk) {
    snapshot.cancellation().check();
    try {
      int rows = finished ? 0 : read((int) Math.min(MOST_ROWS, chunk.capacity()));
      for (int i = 0; rows > 0 && i < columns.size(); i++) {
        columns.get(i).moveTo(chunk.vector(i), rows);
      }
      return rows;
    } catch (SQLException e) {
      throw snapshot.explain(e);
    }
  }

  private int read(int capacity) throws SQLException {
    if (copy == null) {
      copy = snapshot.copy(query, "binary");
    }
    int rows = 0;
    long bytes = 0;
    while (rows < capacity && bytes < MOST_BYTES) {
      byte[] message = copy.readFromCopy();
      if (message == null) {
        decoder.verifyEnded();
        snapshot.verifyComplete(copy, total);
        finished = true;
        break;
      }
      bytes += message.length;
      if (decoder.decode(message, rows)) {
        rows++;
        total++;
      }
    }
    return rows;
  }
}
