package dev.loadlock.files.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.files.scan.Row;
import dev.loadlock.files.scan.RowCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Notices rows that are loaded as data but look like something else. */
final class Oddities {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?i)\\s*(grand |sub)?(total[es]?|sum|summe|gesamt(summe)?|totaal|totalt|summa)\\s*:?\\s*");

  private final Layout layout;
  private final byte[][] names;
  private final byte[] lastLabel = new byte[16];
  private int lastLabelLength;
  private long lastLine;
  private boolean lastStandsAlone;
  private long pendingBlank;
  private long innerBlank;
  private long repeatedHeader;

  Oddities(Layout layout) {
    this.layout = layout;
    this.names = layout.names().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  void noteBlank(Row row) {
    pendingBlank = pendingBlank == 0 ? row.line() : pendingBlank;
  }

  void noteRow(Row row) {
    lastLine = row.line();
    int length = row.end(0) - row.start(0);
    lastLabelLength = length <= lastLabel.length ? length : 0;
    System.arraycopy(row.bytes(), row.start(0), lastLabel, 0, lastLabelLength);
    lastStandsAlone =
        pendingBlank != 0
            && names.length > 1
            && IntStream.range(0, row.width()).filter(cell -> !row.isBlank(cell)).count() == 1;
    innerBlank = innerBlank == 0 ? pendingBlank : innerBlank;
    pendingBlank = 0;
    if (repeatedHeader == 0 && repeatsHeader(row)) {
      repeatedHeader = row.line();
    }
  }

  List<String> warnings(RowCursor cursor) {
    List<String> warnings = new ArrayList<>();
    if (repeatedHeader != 0) {
      warnings.add(
          cursor.place(repeatedHeader)
              + " repeats the header and was loaded as data. If several files were joined, load"
              + " them from a folder instead.");
    }
    if (names.length == 1 && innerBlank != 0) {
      warnings.add(
          cursor.place(innerBlank)
              + " is blank and was skipped, as any other blank row was. If it stands for a missing"
              + " value, export a second column too.");
    }
    if (lastStandsAlone
        || TOTAL.matcher(new String(lastLabel, 0, lastLabelLength, UTF_8)).matches()) {
      warnings.add(
          cursor.place(lastLine)
              + " looks like a total or a note, but was loaded as data. To leave it out, set "
              + layout.settings().name("skip_footer")
              + ".");
    }
    return warnings;
  }

  // The first cell may have the byte-order mark of the file that was joined on.
  private boolean repeatsHeader(Row row) {
    for (int cell = Math.min(1, names.length - 1); cell < names.length; cell++) {
      if (cell < 0 || !row.holds(cell, names[cell])) {
        return false;
      }
    }
    return !row.isBlank(0) && row.text(0).replace("\ufeff", "").equals(layout.names().get(0));
  }
}
