package dev.loadlock.core.target;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Staged rows that failed a check, as text. The last column, {@code _reason}, says which. */
public record Offenders(List<String> columns, List<List<@Nullable String>> rows) {
  public static final int MOST = 1_000;
  public static final Offenders NONE = new Offenders(List.of(), List.of());
}
