package dev.loadlock.core.text;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Moments, as people in a project's time zone read them. */
public final class Clocks {
  private static final DateTimeFormatter EXACT =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

  private Clocks() {}

  /** {@code 2026-03-05 14:30:00}. */
  public static String exact(ZonedDateTime time) {
    return EXACT.format(time);
  }

  /** {@code 2026-03-05 14:30:00 Europe/Berlin}. */
  public static String withZone(ZonedDateTime time) {
    return exact(time) + " " + name(time.getZone());
  }

  public static String name(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }
}
