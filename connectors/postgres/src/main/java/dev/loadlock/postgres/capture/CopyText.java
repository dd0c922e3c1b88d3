package dev.loadlock.postgres.capture;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.postgresql.copy.CopyIn;

/** Sends rows in COPY's text format. */
final class CopyText {
  private static final int BUFFER_BYTES = 1 << 16;

  private final CopyIn server;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int size;
  private boolean startsRow = true;

  CopyText(CopyIn server) {
    this.server = server;
  }

  /** A negative length is NULL. */
  void value(ByteBuffer bytes, int start, int length) throws SQLException {
    separate();
    if (length < 0) {
      escape('N');
    }
    for (int i = 0; i < length; i++) {
      byte next = bytes.get(start + i);
      switch (next) {
        case '\\' -> escape('\\');
        case '\n' -> escape('n');
        case '\r' -> escape('r');
        case '\t' -> escape('t');
        default -> put(next);
      }
    }
  }

  void digit(int digit) throws SQLException {
    separate();
    put('0' + digit);
  }

  void endRow() throws SQLException {
    put('\n');
    startsRow = true;
  }

  void finish() throws SQLException {
    server.writeToCopy(buffer, 0, size);
    server.endCopy();
  }

  private void separate() throws SQLException {
    if (!startsRow) {
      put('\t');
    }
    startsRow = false;
  }

  private void escape(char letter) throws SQLException {
    put('\\');
    put(letter);
  }

  private void put(int value) throws SQLException {
    if (size == buffer.length) {
      server.writeToCopy(buffer, 0, size);
      size = 0;
    }
    buffer[size++] = (byte) value;
  }
}
