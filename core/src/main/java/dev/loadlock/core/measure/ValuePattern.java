package dev.loadlock.core.measure;

import dev.loadlock.core.text.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A regular expression for a whole value. Engines disagree on {@code .}, {@code \d}, case and much
 * else, so it is rewritten with nothing but listed characters, groups and short repeats.
 *
 * @param portable means the same to RE2, to PostgreSQL and to Java
 */
public record ValuePattern(String written, String portable) {
  /** Throws an {@link IllegalArgumentException} that says what is wrong. */
  public static ValuePattern parse(String written) {
    return new ValuePattern(written, new Rewriter(written).whole());
  }

  private static final class Rewriter {
    private static final int MOST_REPEATS = 1000;
    private static final int MOST_REPEATS_AT_ONCE = 255;
    private static final int DEEPEST = 100;
    private static final int LONGEST = 1_000_000;
    private static final String ESCAPE =
        "\\\\(?:[pPx]\\{[^}]*+}|[pP].|x\\p{XDigit}{2}|u\\p{XDigit}{4}|[dDsSwWtnrf]|[^\\p{Alnum}])";
    private static final Pattern FLAGS = Pattern.compile("\\(\\?([is]+)\\)");
    private static final Pattern GROUP = Pattern.compile("\\((?:\\?:|\\?P?<\\w+>|(?!\\?))");
    private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\[AzZ]");
    private static final Pattern REPEAT = Pattern.compile("([*+?])\\??|\\{(\\d*)(,?)(\\d*)}\\??");
    private static final Pattern CHARACTER =
        Pattern.compile(
            ESCAPE + "|\\[\\^?+]?+(?:\\[:[a-z]+:]|\\\\.|[^]\\\\])*+]|[^\\\\\\[(*+?]",
            Pattern.DOTALL);

    private final String text;
    private final Map<String, String> rewritten = new HashMap<>();
    private String flags = "";
    private int at;
    private int depth;

    Rewriter(String text) {
      this.text = text;
    }

    String whole() {
      flags = take(FLAGS).map(found -> found.group(1)).orElse("");
      String body = alternatives();
      require(at == text.length(), "it closes a parenthesis that it did not open");
      return "^(?:" + body + ")$";
    }

    private String alternatives() {
      StringBuilder out = new StringBuilder();
      while (at < text.length() && text.charAt(at) != ')') {
        if (text.charAt(at) == '|') {
          out.append(text.charAt(at++));
        } else {
          out.append(
              take(ANCHOR)
                  .map(anchor -> anchor.group().matches("\\^|\\\\A") ? "^" : "$")
                  .orElseGet(() -> repeated(unit())));
        }
        require(out.length() <= LONGEST, "it is too large once its repeats are written out");
      }
      return out.toString();
    }

    private String unit() {
      if (take(GROUP).isPresent()) {
        require(++depth <= DEEPEST, "its groups nest more than " + DEEPEST + " deep");
        String inner = alternatives();
        depth--;
        require(at++ < text.length(), "a parenthesis is not closed");
        return "(?:" + inner + ")";
      }
      return take(CHARACTER)
          .map(
              one ->
                  rewritten.computeIfAbsent(one.group(), key -> CharacterSet.portable(key, flags)))
          .orElseThrow(() -> new IllegalArgumentException(obstacle()));
    }

    private String obstacle() {
      return switch (text.charAt(at)) {
        case '[' -> "a bracket is not closed";
        case '(' -> "not every engine has lookarounds, or flags other than a leading (?i) or (?s)";
        case '\\' -> "not every engine has " + text.substring(at, Math.min(at + 2, text.length()));
        default -> text.charAt(at) + " follows nothing that it could repeat";
      };
    }

    private String repeated(String unit) {
      Optional<Matcher> repeat = take(REPEAT);
      if (repeat.isEmpty() || repeat.get().group(1) != null) {
        return unit + repeat.map(sign -> sign.group(1)).orElse("");
      }
      Matcher counts = repeat.get();
      require(!counts.group(2).isEmpty(), "a repeat needs its least count, as in {0,5}");
      int least = count(counts.group(2));
      int most = counts.group(4).isEmpty() ? least : count(counts.group(4));
      require(least <= most, counts.group() + " counts backwards");
      StringBuilder out = new StringBuilder();
      while (most > 0) {
        int leastNow = Math.min(least, MOST_REPEATS_AT_ONCE);
        int mostNow = Math.min(most, MOST_REPEATS_AT_ONCE);
        out.append(unit).append('{').append(leastNow).append(',').append(mostNow).append('}');
        least -= leastNow;
        most -= mostNow;
      }
      boolean endless = !counts.group(3).isEmpty() && counts.group(4).isEmpty();
      return out + (endless ? unit + "*" : "");
    }

    private static int count(String digits) {
      require(
          digits.length() <= 4 && Integer.parseInt(digits) <= MOST_REPEATS,
          "a repeat counts to " + Words.number(MOST_REPEATS) + " at most");
      return Integer.parseInt(digits);
    }

    private Optional<Matcher> take(Pattern part) {
      Matcher matcher = part.matcher(text).region(at, text.length());
      if (!matcher.lookingAt()) {
        return Optional.empty();
      }
      at = matcher.end();
      return Optional.of(matcher);
    }

    private static void require(boolean condition, String flaw) {
      if (!condition) {
        throw new IllegalArgumentException(flaw);
      }
    }
  }
}
