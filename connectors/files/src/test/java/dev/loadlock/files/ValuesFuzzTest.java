package dev.loadlock.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.files.Project.Staged;
import dev.loadlock.testkit.Fuzz;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Text that is nearly a number, a date or a time. Whatever type it gets must mean the same. */
class ValuesFuzzTest extends Fuzzed {
  private static final int COLUMNS = 12;
  private static final List<String> VALUES =
      List.of(
          ("12|-3|0.10|1,234,567|1.234,5|1 234,5|1.5e-3|(2.50)|9223372036854775807|true|09:30:00"
                  + "|99999999999999999999999999999999999999|0.12345678901234567|1e308|2024-02-29"
                  + "|2024/1/31|31/01/2024|2024-01-31 23:59:59|2024-01-31T09:30:00.123456789"
                  + "|2024-01-31T09:30:00.5+05:30|9999-12-31 23:59:59Z|0001-01-01")
              .split("\\|", -1));
  private static final List<String> TOKENS = List.of("0 1 2 6 9 00 - + . , : e".split(" ", -1));
  private static final List<String> PINS =
      List.of("bigint", "decimal(18,2)", "double", "date", "timestamp");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?i)(?:(\\d+)[-/.](\\d+)[-/.](\\d+))?[T, ]*(?:(\\d+):(\\d+)(?::(\\d+)(?:[.,](\\d+))?)?)? ?(?:Z|([-+])(\\d\\d?):?(\\d\\d)?)?");

  @Test
  void aCellThatGetsATypeKeepsItsValue() throws Exception {
    Fuzz.run(
        "CSV values",
        100,
        mutator -> {
          List<String> first = new ArrayList<>();
          List<String> second = new ArrayList<>();
          for (int column = 0; column < COLUMNS; column++) {
            String value = mutator.pick(VALUES);
            first.add(mutator.damage(value, 1, TOKENS));
            second.add(mutator.damage(value, 2, TOKENS));
          }
          String header = IntStream.range(0, COLUMNS).mapToObj(i -> ",c" + i).collect(joining());
          project.with("csv = { delimiter = ',', skip_rows = 0 }");
          project.pin("c0", mutator.oneIn(3) ? mutator.pick(PINS) : "text");
          Staged staged = project.csv("row" + header + line("a", first) + line("b", second));
          for (int column = 0; column < COLUMNS; column++) {
            String type = staged.types().get("c" + column);
            verify(first.get(column), type, staged.column("c" + column).get(0));
            verify(second.get(column), type, staged.column("c" + column).get(1));
          }
        });
  }

  @Test
  void aDamagedWorkbookKeepsItsIntactRowOrIsRefused() throws Exception {
    String row =
        Workbooks.row(
            3,
            "<c r='A3' t='s'><v>0</v></c>",
            Workbooks.number("B3", "45351.25", Workbooks.TIMESTAMP));
    List<String> tokens = List.of("9999999999", "-", "E400", "XFE", "<c/>", "<v/>", "&#0;", ".");
    Fuzz.run(
        "xlsx",
        100,
        mutator -> {
          byte[] workbook = workbook(mutator.damage(row, 2, tokens));
          project.with("xlsx = { skip_rows = 0 }");
          assertThat(
                  project
                      .load(
                          "t.xlsx",
                          mutator.oneIn(4) ? mutator.damage(workbook, 1, List.of()) : workbook)
                      .rows())
              .anyMatch(cells -> cells.contains("kept"));
        });
  }

  private static byte[] workbook(String lastRow) throws IOException {
    return new Workbooks()
        .strings("<si><t>shared</t></si>")
        .sheet(
            "one",
            Workbooks.row(1, Workbooks.text("A1", "a"), Workbooks.text("B1", "b")),
            Workbooks.row(2, Workbooks.text("A2", "kept")),
            lastRow)
        .bytes();
  }

  private static String line(String name, List<String> cells) {
    return cells.stream()
        .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
        .collect(joining(",", "\n" + name + ",", ""));
  }

  private static void verify(String written, String type, String staged) {
    String text = written.strip();
    String shown = "<%s> as the %s <%s>".formatted(written, type, staged);
    if (type.equals("text")) {
      assertThat(staged).as(shown).isEqualTo(written);
    } else if (staged == null) {
      assertThat(text).as(shown).isEmpty();
    } else if (type.equals("boolean")) {
      assertThat(staged).as(shown).isEqualToIgnoringCase(text);
    } else if (type.matches("date|time.*")) {
      assertThat(moments(text)).as(shown).containsAnyElementsOf(moments(staged));
    } else {
      assertThat(numbers(text)).as(shown).contains(new BigDecimal(staged).stripTrailingZeros());
    }
  }

  /** What it means with either decimal mark. */
  private static Stream<BigDecimal> numbers(String text) {
    String signed = text.toLowerCase(Locale.ROOT).replaceFirst("^\\((.*)\\)$|^(.*)-$", "-$1$2");
    return Stream.of(
            signed.replaceAll("[, '](?=\\d\\d(,\\d|\\d))", ""),
            signed.replaceAll("[. '](?=\\d{3})", "").replace(',', '.'))
        .filter(plain -> plain.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d{1,9})?"))
        .map(plain -> new BigDecimal(plain).stripTrailingZeros());
  }

  /** What it means with day and month in any order, each as seconds and their fraction. */
  private static List<String> moments(String text) {
    Matcher parts = MOMENT.matcher(text.replaceFirst("^(\\d{4})(\\S+) \\(BC\\)", "0000$2"));
    assertThat(parts.matches()).as("%s is a moment", text).isTrue();
    int offset =
        (number(parts, 9) * 60 + number(parts, 10)) * ("-".equals(parts.group(8)) ? -60 : 60);
    int time =
        LocalTime.of(number(parts, 4), number(parts, 5), number(parts, 6)).toSecondOfDay() - offset;
    String fraction = "." + (parts.group(7) == null ? "" : parts.group(7).replaceFirst("0+$", ""));
    if (parts.group(1) == null) {
      return List.of(time + fraction);
    }
    return (parts.group(1).length() > 2 ? Stream.of("123") : Stream.of("321", "312"))
        .map(order -> order.chars().map(digit -> number(parts, digit - '0')).toArray())
        .filter(date -> date[1] <= 12)
        .map(date -> LocalDate.of(date[0], date[1], date[2]))
        .map(date -> date.toEpochSecond(LocalTime.MIDNIGHT, ZoneOffset.UTC) + time + fraction)
        .toList();
  }

  private static int number(MatchResult parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
