package dev.loadlock.control.adhoc;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewords messages for a Java program, which has methods where others have flags and settings. */
public final class JavaTerms {
  // A value follows a quote or a parenthesis, and stays as it is.
  private static final Pattern FLAG =
      Pattern.compile(
          "(?<!\\S)--(full-refresh|skip-guards|accept-drift|start-cursor|end-cursor|synchronize-days|loop-increment|jobs|test)\\b");
  private static final Pattern SETTING =
      Pattern.compile(Pattern.quote(JavaTable.KEYS) + "(checks\\.|guards\\.)?(\\w+)");
  private static final Pattern OTHER_SETTING =
      Pattern.compile("\\b(write_strategy|(unique|replace)_key|cursor_column|batch_size)\\b");
  private static final Pattern STRATEGY =
      Pattern.compile(
          "(?<=with |use |, | or |since |is |: )(replace|append|merge|delete_insert)\\b");
  private static final Pattern UNKNOWN_PARAMETER =
      Pattern.compile("connections\\.DST\\.(\\S+) is an unknown key");
  private static final Pattern WORD_BREAK = Pattern.compile("[-_]([a-z])");

  private JavaTerms() {}

  /** A message about a run of a Java table, whose rows no command can read again. */
  public static String ofRun(String message) {
    return methods(
        message
            .replaceAll(
                "loadlock runs rerun \\d+ --skip-guards",
                "run the table from its Java program, with RunOptions.skipGuards")
            .replaceAll(
                "loadlock runs rerun \\d+ --accept-drift",
                "run the table from its Java program, with RunOptions.acceptDrift")
            .replaceAll(
                "(?m)(?<=: |:  )loadlock (runs restart \\d+|load .*)$",
                "run the table again from its Java program")
            .replace("LOADLOCK_JAVA_OPTS=-Xmx", "java -Xmx")
            .replace("Run again with --verbose, and please", "Please"));
  }

  /** One reason for refusing a call of the Java API. */
  public static String ofRefusal(String reason) {
    Matcher parameter = UNKNOWN_PARAMETER.matcher(reason);
    if (parameter.lookingAt()) {
      return "The URL's parameter %s is not one that Loadlock takes, and none is passed on to the driver. %s"
          .formatted(parameter.group(1), insteadOf(parameter.group(1)));
    }
    if (!reason.startsWith(JavaTable.KEYS)) {
      return methods(reason)
          .replaceFirst("^connections\\.DST\\.", "The database's ")
          .replaceFirst("^targets\\.java\\.loader_schema ", "The table's schema ")
          .replace("name one with -c PATH", "correct the path");
    }
    String named = STRATEGY.matcher(methods(reason)).replaceAll(JavaTerms::constant);
    return OTHER_SETTING
        .matcher(named.replaceAll("write_strategy = \"(\\w+)\"", "writeStrategy($1)"))
        .replaceAll(setting -> camelCase(setting.group()))
        .replace("(merge)", "(MERGE)")
        .replace("(delete_insert)", "(DELETE_INSERT)")
        .replace("uniqueKey = [\"id\"]", "uniqueKey(\"id\")")
        .replaceFirst("^Table\\.name ", "The table's name ")
        .replaceFirst("^Table\\.columns\\.", "Table.columnType of ")
        .replaceFirst("^Check\\.quarantine\\.(checks|max) ", "Check.orQuarantine ")
        .replaceFirst("must be a whole percentage.*\"100%\".*", "needs a percentage from 0 to 100")
        .replace("must be true, false or \"warn\"", "takes no limit; use on(), off() or warn()")
        .replace(" in quotes", "");
  }

  /** The method that stands for a setting or a flag. */
  public static String camelCase(String name) {
    return WORD_BREAK.matcher(name).replaceAll(next -> next.group(1).toUpperCase(Locale.ROOT));
  }

  // Merely removing one of these would weaken the connection, or fill another table.
  private static String insteadOf(String parameter) {
    String name = parameter.toLowerCase(Locale.ROOT);
    return switch (name) {
      case "ssl" -> "For ssl=true, write sslmode=verify-full.";
      case "sslmode", "sslrootcert", "sslcert", "sslkey", "user", "password" ->
          "Write " + name + " in lower case.";
      case "currentschema" -> "Remove it, and name the table SCHEMA.NAME.";
      default ->
          "Remove it. Loadlock takes user, password, sslmode, sslrootcert, sslcert and sslkey.";
    };
  }

  private static String methods(String message) {
    return SETTING
        .matcher(FLAG.matcher(message).replaceAll(flag -> "RunOptions." + camelCase(flag.group(1))))
        .replaceAll(
            key ->
                "guards.".equals(key.group(1))
                    ? "Guard." + key.group(2).toUpperCase(Locale.ROOT)
                    : (key.group(1) == null ? "Table." : "Check.") + camelCase(key.group(2)));
  }

  private static String constant(MatchResult word) {
    return word.group().toUpperCase(Locale.ROOT);
  }
}
