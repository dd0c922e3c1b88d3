package dev.loadlock.jdbc.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values that fields yield: Long, BigDecimal, Float, Double, Boolean, String, byte[], and the
 * dates and times of {@code java.time}.
 */
public final class Cells {
  private static final char REPLACEMENT = '\uFFFD';

  /** A decimal of so many digits comes back from a double unchanged. */
  public static final int SURE_DIGITS = 15;

  private static final String PLAIN = "0000-00-00 00:00:00";
  private static final int DATE_LENGTH = 10;
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[T ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)? ?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");
  private static final Pattern CLOCK =
      Pattern.compile("([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,9})?)?");

  private Cells() {}

  /** Returns the text, or its raw bytes if they are not UTF-8, which drivers silently replace. */
  public static @Nullable Object text(@Nullable String decoded, ResultSet row, int position)
      throws SQLException {
    if (decoded == null || decoded.indexOf(REPLACEMENT) < 0) {
      return decoded;
    }
    return text(row.getBytes(position));
  }

  /** Returns the text that these bytes spell in UTF-8, or else the bytes. */
  public static Object text(byte[] bytes) {
    String decoded = new String(bytes, UTF_8);
    if (decoded.indexOf(REPLACEMENT) < 0) {
      return decoded;
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return bytes;
    }
  }

  /** Parses text in ISO 8601 as a date or time, and returns any other value as it is. */
  static Object temporal(Object value) {
    if (!(value instanceof String text)) {
      return value;
    }
    Object plain = plainMoment(text);
    if (plain != null) {
      return plain;
    }
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      return CLOCK.matcher(text).matches() ? LocalTime.parse(text) : text;
    }
    try {
      LocalDate date = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
      if (date.getYear() == 0) {
        return text;
      }
      if (parts.start(4) < 0) {
        return date;
      }
      int nanos = number(parts, 7);
      for (int digits = parts.end(7) - parts.start(7); nanos > 0 && digits < 9; digits++) {
        nanos *= 10;
      }
      LocalDateTime local =
          date.atTime(number(parts, 4), number(parts, 5), number(parts, 6), nanos);
      return parts.start(8) < 0 ? local : local.atOffset(ZoneOffset.of(parts.group(8)));
    } catch (DateTimeException e) {
      return text;
    }
  }

  /** Reads the usual spellings, without a fraction or an offset, several times as fast. */
  private static @Nullable Object plainMoment(String text) {
    if (text.length() != DATE_LENGTH && text.length() != PLAIN.length()) {
      return null;
    }
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (PLAIN.charAt(i) == '0' ? unit < '0' || unit > '9' : unit != PLAIN.charAt(i)) {
        return null;
      }
    }
    try {
      LocalDate date =
          LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
      if (date.getYear() == 0) {
        return null;
      }
      return text.length() == DATE_LENGTH
          ? date
          : date.atTime(pair(text, 11), pair(text, 14), pair(text, 17));
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static int pair(String text, int start) {
    return 10 * (text.charAt(start) - '0') + text.charAt(start + 1) - '0';
  }

  private static int number(Matcher parts, int group) {
    return parts.start(group) < 0 ? 0 : Integer.parseInt(parts.group(group));
  }

  /** Converts a finite number. A double gets the fewest digits that give it back. */
  static BigDecimal decimal(Number number) {
    if (number instanceof BigDecimal exact) {
      return exact;
    }
    if (number instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    }
    BigDecimal spelled = new BigDecimal(number.toString());
    // Before Java 19, toString may give more digits than it needs.
    for (int digits = SURE_DIGITS; digits < spelled.precision(); digits++) {
      BigDecimal shorter = spelled.round(new MathContext(digits));
      if (shorter.doubleValue() == number.doubleValue()) {
        return shorter;
      }
    }
    return spelled;
  }

  static boolean isFinite(Object value) {
    return value instanceof BigDecimal
        || (value instanceof Number number && Double.isFinite(number.doubleValue()));
  }

  /** A value as text, with all of its digits. */
  public static String spell(Object value) {
    if (value instanceof BigDecimal number) {
      return Math.abs(number.scale()) > 1000 ? number.toString() : number.toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    if (value instanceof LocalDateTime time) {
      return time.toLocalDate() + " " + spell(time.toLocalTime());
    }
    if (value instanceof OffsetDateTime time) {
      return spell(time.toLocalDateTime()) + time.getOffset();
    }
    return value.toString();
  }
}
