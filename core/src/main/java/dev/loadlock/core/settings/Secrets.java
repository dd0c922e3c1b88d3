package dev.loadlock.core.settings;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Values that no message may show. */
public final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)pass|pwd|secret|token|key|credential|auth");
  private static final Pattern NUMBER_OR_DATE = Pattern.compile("[\\d:. -]+");
  private static final Set<String> SECRET_SETTINGS = Set.of("password", "url");
  // Hiding every "1" or "eu" would garble the messages and protect nothing.
  private static final int SHORTEST = 4;

  private final Map<String, String> standIns =
      new TreeMap<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(Function.identity()));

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

  /** Puts the {@code ${ENV:NAME}} that a secret came from in its place, else asterisks. */
  public String hide(String text) {
    String hidden = text;
    for (Map.Entry<String, String> secret : standIns.entrySet()) {
      hidden = hidden.replace(secret.getKey(), secret.getValue());
    }
    return hidden;
  }
}
