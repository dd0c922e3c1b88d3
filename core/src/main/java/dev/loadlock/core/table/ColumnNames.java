package dev.loadlock.core.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Turns headings into distinct column names. */
public final class ColumnNames {
  // A capital after a small letter or digit, or the last capital of a run before a word: "IDs" is
  // one word, and "SUCountry" is two.
  private static final Pattern WORD_BOUNDARY =
      Pattern.compile(
          "(?<=[\\p{Ll}\\p{Nd}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}(?!s(?!\\p{Ll}))\\p{Ll})");
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]+");
  private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");

  private ColumnNames() {}

  /** {@code CustomerId} becomes {@code customer_id}. Letters of any script stay. */
  public static String snakeCase(String text) {
    String visible =
        INVISIBLE.matcher(Normalizer.normalize(text, Normalizer.Form.NFC)).replaceAll("");
    String words =
        SEPARATORS.matcher(WORD_BOUNDARY.matcher(visible).replaceAll(" ")).replaceAll(" ");
    String name = words.strip().replaceAll("_* [ _]*", "_").toLowerCase(Locale.ROOT);
    return name.isEmpty() ? "column" : name;
  }

  /**
   * Names new columns. Those that collide, ignoring case, get {@code _2}, {@code _3} and so on, by
   * their headings' spelling and not by their position.
   */
  public static Map<Heading, String> assign(
      List<Heading> headings, Collection<String> taken, UnaryOperator<String> naming, int longest) {
    Set<String> used = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    used.addAll(taken);
    Map<Heading, String> wanted = new HashMap<>();
    headings.forEach(heading -> wanted.put(heading, unreserved(naming.apply(heading.text()))));
    List<Heading> byClaim =
        headings.stream()
            .sorted(
                Comparator.<Heading, Boolean>comparing(h -> !h.text().equals(wanted.get(h)))
                    .thenComparing(Heading.order()))
            .toList();
    Map<Heading, String> names = new HashMap<>();
    for (Heading heading : byClaim) {
      String name = shortened(requireNonNull(wanted.get(heading)), longest);
      if (used.add(name)) {
        names.put(heading, name);
      }
    }
    for (Heading heading : byClaim) {
      for (int number = 2; !names.containsKey(heading); number++) {
        String suffix = "_" + number;
        String name =
            shortened(requireNonNull(wanted.get(heading)), longest - suffix.length()) + suffix;
        if (used.add(name)) {
          names.put(heading, name);
        }
      }
    }
    return names;
  }

  private static String unreserved(String name) {
    return name.toLowerCase(Locale.ROOT).startsWith(TableName.RESERVED_PREFIX)
        ? name.substring(1)
        : name;
  }

  private static String shortened(String name, int bytes) {
    String shortened = name;
    while (shortened.getBytes(UTF_8).length > bytes) {
      shortened = shortened.substring(0, shortened.offsetByCodePoints(shortened.length(), -1));
    }
    return shortened;
  }
}
