package dev.loadlock.files.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.files.typing.CellKind;
import java.io.Serializable;
import java.util.List;

/** The {@code null_values} setting. */
public final class NullMarkers implements Serializable {
  private final List<String> texts;
  private final byte[][] markers;

  public NullMarkers(List<String> texts) {
    this.texts = texts;
    this.markers = texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  public List<String> texts() {
    return texts;
  }

  /** Makes the marked cells NULL, and tells whether one of them stood in quotes. */
  public boolean apply(Row row) {
    boolean quoted = false;
    for (byte[] marker : markers) {
      for (int cell = 0; cell < row.width(); cell++) {
        if (row.holds(cell, marker)) {
          quoted |= row.kind(cell) == CellKind.QUOTED;
          row.setNull(cell);
        }
      }
    }
    return quoted;
  }
}
