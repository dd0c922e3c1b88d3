package dev.loadlock.core.settings;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Values that no message may show. */
public final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)pass|pwd|secret|token|key|credential|auth");
  private static final Pattern IN_ADDRESS =
      Pattern.compile(
          "(?i)(://[^\\s/:@]{0,200}:)(?!\\$\\{)[^\\s/@]{1,500}(?=@)|([?&][\\w-]{0,40}(?:pass|secret|token|key|signature)[\\w-]{0,40}=)(?!\\$\\{)[^\\s&'\"]++");
  private static final Pattern NUMBER_OR_DATE = Pattern.compile("[\\d:. -]+");
  private static final Set<String> WORKING_FOLDERS = Set.of("PWD", "OLDPWD");
  private static final Set<String> SECRET_SETTINGS = Set.of("password", "url");
  // Hiding every "1" or "eu" would garble the messages and protect nothing.
  private static final int SHORTEST = 4;

  private final Map<String, String> standIns =
      new ConcurrentSkipListMap<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(Function.identity()));

  /** The variables whose names suggest a secret, for the output of code that can read them all. */
  public static Secrets among(Map<String, String> environment) {
    Secrets secrets = new Secrets();
    environment.forEach(
        (variable, value) -> {
          if (!WORKING_FOLDERS.contains(variable)) {
            secrets.noteExpansion("", variable, value);
          }
        });
    return secrets;
  }

  void noteExpansion(String setting, String variable, String value) {
    if (value.length() >= SHORTEST
        && (SECRET_SETTINGS.contains(setting)
            || (setting.equals("where") && !NUMBER_OR_DATE.matcher(value).matches())
            || SECRET_NAME.matcher(variable).find())) {
      standIns.put(value, "${ENV:" + variable + "}");
    }
  }

  void note(String secret) {
    if (secret.length() >= SHORTEST) {
      standIns.putIfAbsent(secret, "***");
    }
  }

  /** As {@link #hide}, and also what looks like a secret in an address that code has printed. */
  public String hideInOutput(String text) {
    return IN_ADDRESS.matcher(hide(text)).replaceAll("$1$2***");
  }

  /** Puts the {@code ${ENV:NAME}} that a secret came from in its place, else asterisks. */
  public String hide(String text) {
    String hidden = text;
    for (Map.Entry<String, String> secret : standIns.entrySet()) {
      hidden = hidden.replace(secret.getKey(), secret.getValue());
    }
    return hidden;
  }
}
