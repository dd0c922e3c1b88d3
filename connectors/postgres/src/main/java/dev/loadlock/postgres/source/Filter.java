package dev.loadlock.postgres.source;

import dev.loadlock.core.run.RunFailure;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@code where} that cannot leave the parentheses around it.
 *
 * @param code its text in lower case, with comments blanked and each string reduced to {@code ''}
 */
record Filter(String text, String code) {
  private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
  // What the server's own scanner takes as one token. Anything else is a single character.
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<escaped>[eE]'(?:[^'\\\\]++|\\\\.|'')*+')|(?<string>'(?:[^']++|'')*+'|(?<tag>\\$(?:[%1$s][%1$s0-9]*+)?\\$).*?\\k<tag>)|(?<comment>--[^\\n\\r]*+)|(?<open>[eE]?'|\\$)|\"[^\"]*+\"|[%1$s][%1$s0-9$]*+|."
              .formatted(LETTER),
          Pattern.DOTALL);
  private static final Pattern CALL =
      Pattern.compile("(?:\"([^\"]+)\"|([" + LETTER + "0-9$]+))\\s*\\(");
  private static final Pattern BEYOND_THE_ROW =
      Pattern.compile(
          "\\?|\\b(select|table|user|(current|session|system)_user|current_(role|schemas?|setting)|pg_\\w+|has_\\w+_privilege)\\b");

  static Filter parse(String text) {
    StringBuilder code = new StringBuilder();
    Matcher token = TOKEN.matcher(text);
    int depth = 0;
    boolean followsEscaped = false;
    int at = 0;
    while (at < text.length()) {
      if (text.startsWith("/*", at)) {
        at = endOfComment(text, at);
        code.append(' ');
        continue;
      }
      require(token.region(at, text.length()).lookingAt(), "it cannot be read");
      at = token.end();
      String word = token.group();
      if (token.group("comment") != null || word.isBlank()) {
        code.append(' ');
        continue;
      }
      require(token.group("open") == null && !word.equals("\""), "a quote is not closed");
      require(!word.equals(";"), "it holds a semicolon");
      // The server would go on reading backslashes as escapes in the second part.
      require(!(followsEscaped && word.startsWith("'")), "an E'...' string is continued");
      followsEscaped = token.group("escaped") != null;
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      require(depth >= 0, "it closes a parenthesis that it did not open");
      code.append(
          followsEscaped || token.group("string") != null ? "''" : word.toLowerCase(Locale.ROOT));
    }
    require(depth == 0, "a parenthesis is not closed");
    require(!code.toString().isBlank(), "it is empty");
    require(text.indexOf('\0') < 0, "it holds a NUL character");
    return new Filter(text, code.toString());
  }

  /** A query as the driver must be given it to prepare, which takes a lone ? for a parameter. */
  static String withoutParameters(String query) {
    StringBuilder doubled = new StringBuilder();
    Matcher token = TOKEN.matcher(query);
    int at = 0;
    while (at < query.length()) {
      int start = at;
      if (query.startsWith("/*", at)) {
        at = endOfComment(query, at);
      } else {
        require(token.region(at, query.length()).lookingAt(), "it cannot be read");
        at = token.end();
      }
      doubled.append(query, start, at).append(query.charAt(start) == '?' ? "?" : "");
    }
    return doubled.toString();
  }

  private static int endOfComment(String text, int start) {
    int depth = 0;
    int at = start;
    do {
      require(at < text.length(), "a comment is not closed");
      int step = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    } while (depth > 0);
    return at;
  }

  private static void require(boolean condition, String flaw) {
    if (!condition) {
      throw new RunFailure(
          "where must be one SQL condition, such as \"status <> 'draft'\", but " + flaw + ".");
    }
  }

  String sql() {
    return "(" + text + "\n)";
  }

  /** The names of the functions that it calls, among other words that precede a parenthesis. */
  List<String> calls() {
    return CALL.matcher(code)
        .results()
        .map(call -> call.group(call.group(1) == null ? 2 : 1))
        .distinct()
        .toList();
  }

  /**
   * Whether it has a subquery, asks about the session, or has what a driver takes for a parameter.
   */
  boolean looksBeyondTheRow() {
    return BEYOND_THE_ROW.matcher(code).find();
  }
}
