package dev.loadlock.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Whatever is written as CSV is what the engine then holds, read in place or through a spool. */
class CsvRoundTripTest {
  private static final List<String> PIECES =
      List.of(
          "a", "1", "0", ".", " ", ",", ";", "\t", "|", "\"", "'", "\\", "#", "é", "😀", "\ufeff",
          "NULL", "\0");
  private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");

  @Property(seed = "20260305", tries = 200, shrinking = ShrinkingMode.OFF)
  void everyCellArrivesAsItWasWritten(@ForAll Random random) throws IOException {
    String delimiter = pick(random, List.of(",", ";", "\t", "|"));
    String lineEnd = pick(random, LINE_ENDS);
    boolean multiline = random.nextBoolean();
    int width = 1 + random.nextInt(4);
    StringBuilder csv = new StringBuilder(random.nextInt(5) == 0 ? "\ufeff" : "");
    csv.append(IntStream.range(0, width).mapToObj(i -> "h" + i).collect(joining(delimiter)));
    List<List<String>> expected = new ArrayList<>();
    // Some files are longer than the scanner's buffer, so that rows straddle its end.
    for (int count = random.nextInt(8) == 0 ? 6000 : 1 + random.nextInt(6); count > 0; count--) {
      List<String> row = new ArrayList<>();
      for (int cell = 0; cell < width; cell++) {
        row.add(random.nextInt(6) == 0 ? null : cell(random, multiline));
      }
      row.set(random.nextInt(width), cell(random, multiline) + "x");
      expected.add(row);
      csv.append(lineEnd.repeat(random.nextInt(20) == 0 ? 2 : 1));
      csv.append(
          row.stream().map(cell -> spell(cell, delimiter, random)).collect(joining(delimiter)));
    }
    csv.append(lineEnd.repeat(random.nextInt(3)));

    Path root = Files.createTempDirectory("round-trip");
    try {
      Project project = new Project(root);
      project.with(
          "csv = { skip_rows = 0, skip_footer = 0, header = true, quote = '\"', delimiter = '"
              + delimiter
              + "' }");
      IntStream.range(0, width).forEach(i -> project.pin("h" + i, "text"));
      assertThat(sorted(project.csv(csv.toString()).rows())).isEqualTo(sorted(expected));
    } finally {
      try (Stream<Path> paths = Files.walk(root)) {
        paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    }
  }

  private static List<String> sorted(List<List<String>> rows) {
    return rows.stream().map(row -> Words.printable(String.join("¦", row))).sorted().toList();
  }

  private static String cell(Random random, boolean multiline) {
    return IntStream.range(0, random.nextInt(5))
        .mapToObj(i -> pick(random, multiline && random.nextInt(6) == 0 ? LINE_ENDS : PIECES))
        .collect(joining());
  }

  private static String spell(String cell, String delimiter, Random random) {
    if (cell == null) {
      return "";
    }
    boolean needsQuotes =
        cell.isEmpty()
            || cell.startsWith("\"")
            || Stream.of(delimiter, "\n", "\r").anyMatch(cell::contains);
    return needsQuotes || random.nextInt(4) == 0 ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
