package dev.loadlock.jdbc;

import dev.loadlock.core.run.RunFailure;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a database splits SQL into quoted text, comments and the rest: enough to see that a condition
 * stays inside its parentheses. Whether it means anything is for the database to say.
 *
 * @param opaque matches one quoted text or one comment
 * @param forbidden matches what may not stand outside of them
 */
record WhereSyntax(Pattern opaque, Pattern forbidden) {
  private static final String QUOTED = "'[^']*+'|\"[^\"]*+\"|`[^`]*+`";
  private static final String ESCAPED = "'(?:[^'\\\\]++|\\\\.)*+'";
  private static final String OPEN = "[;?'\"`]|/\\*";

  static final WhereSyntax SQLITE =
      of(
          "(?:\"[^\"]*+\")++|" + QUOTED + "|\\[[^\\]]*+]|--[^\n]*+|/\\*.*?\\*/",
          OPEN + "|[:@\\[]|(?<![\\w$])\\$");

  /** Databases disagree on comments, so there may be none. */
  static final WhereSyntax UNKNOWN = of(QUOTED, OPEN + "|--|//|\\$\\w*\\$");

  /** MySQL runs a comment that starts with {@code !}. Its quotes depend on {@code sql_mode}. */
  static WhereSyntax mysql(List<String> modes) {
    String escaped =
        modes.contains("NO_BACKSLASH_ESCAPES")
            ? ""
            : ESCAPED
                + "|"
                + (modes.contains("ANSI_QUOTES") ? "" : ESCAPED.replace('\'', '"') + "|");
    String plain =
        modes.contains("NO_BACKSLASH_ESCAPES")
            ? QUOTED
            : modes.contains("ANSI_QUOTES") ? "\"[^\"]*+\"|`[^`]*+`" : "`[^`]*+`";
    return of(escaped + plain + "|(?:#|--(?=\\s))[^\n]*+|/\\*(?!M?!).*?\\*/", OPEN + "|:=");
  }

  private static WhereSyntax of(String opaque, String forbidden) {
    return new WhereSyntax(Pattern.compile(opaque, Pattern.DOTALL), Pattern.compile(forbidden));
  }

  /** Returns the condition, or fails the run. */
  String verified(String where) {
    String bare = opaque.matcher(where).replaceAll(" ");
    Matcher found = forbidden.matcher(bare);
    if (found.find()) {
      throw flaw("it has a stray " + found.group());
    }
    int depth = 0;
    for (int i = 0; i < bare.length() && depth >= 0; i++) {
      depth += bare.charAt(i) == '(' ? 1 : bare.charAt(i) == ')' ? -1 : 0;
    }
    if (depth != 0) {
      throw flaw("its parentheses do not pair up");
    }
    if (where.isBlank() || where.contains("\0")) {
      throw flaw("it is empty or holds a NUL character");
    }
    return where;
  }

  static RunFailure flaw(String why) {
    return new RunFailure("where must be one SQL condition, but " + why + ".");
  }
}
