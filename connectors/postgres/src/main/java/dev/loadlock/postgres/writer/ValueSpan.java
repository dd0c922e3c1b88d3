package dev.loadlock.postgres.writer;

import dev.loadlock.core.table.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The lowest and highest of a column's values, and a proof that they are distinct where they rise,
 * as ids often do. Each value is a long that sorts as it does: that of COPY's binary format, or a
 * decimal's digits.
 */
final class ValueSpan {
  private static final LocalDateTime YEAR_2000 = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  // From the year 1 to 9999, which Java and the server spell alike.
  private static final long FIRST_DAY = -730_119;
  private static final long LAST_DAY = 2_921_939;
  private static final int MOST_RUNS = 100_000;

  private final ColumnType type;
  // The first and last value of each parcel. Several threads send parcels, so in any order.
  private final NavigableMap<Long, Long> runs = new TreeMap<>();
  private long lowest = Long.MAX_VALUE;
  private long highest = Long.MIN_VALUE;
  private boolean isKnown;
  private boolean rises;
  private boolean inRun;
  private long first;
  private long last;

  ValueSpan(ColumnType type) {
    this.type = type;
    isKnown =
        switch (type.kind()) {
          case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, DATE, TIMESTAMP, TIMESTAMPTZ ->
              true;
          default -> false;
        };
    rises = type.isInteger();
  }

  void add(long value) {
    lowest = Math.min(lowest, value);
    highest = Math.max(highest, value);
    if (rises) {
      // A source that was written by several threads rises in stretches.
      if (inRun && value <= last) {
        endParcel();
      }
      if (!inRun) {
        inRun = true;
        first = value;
      }
      last = value;
    }
  }

  /** NaN is the highest, as it is to the server. */
  void addFloat(double value) {
    add(sortable(Double.doubleToLongBits(value)));
  }

  /** Notes a value that no long holds. */
  void giveUp() {
    isKnown = false;
  }

  boolean isKnown() {
    return isKnown;
  }

  void endParcel() {
    if (rises && inRun) {
      Map.Entry<Long, Long> before = runs.floorEntry(last);
      rises = (before == null || before.getValue() < first) && runs.size() < MOST_RUNS;
      // No value fits between runs that touch, so they can be one.
      runs.put(before != null && before.getValue() == first - 1 ? before.getKey() : first, last);
    }
    inRun = false;
  }

  boolean isProvenUnique() {
    return rises;
  }

  /** Returns SQL for an array of the two, which is empty without values. */
  Optional<String> extremes() {
    String array = "cast('{%s}' as " + StoredTypes.name(type) + "[])";
    if (!isKnown || lowest > highest) {
      return Optional.of(array.formatted("")).filter(any -> isKnown);
    }
    return spelled(lowest)
        .flatMap(low -> spelled(highest).map(high -> array.formatted(low + "," + high)));
  }

  private Optional<String> spelled(long value) {
    return switch (type.kind()) {
      case REAL -> Optional.of(Float.toString((float) Double.longBitsToDouble(sortable(value))));
      case DOUBLE -> Optional.of(Double.toString(Double.longBitsToDouble(sortable(value))));
      case DATE -> moment(value, 0);
      case TIMESTAMP, TIMESTAMPTZ ->
          moment(Math.floorDiv(value, MICROS_PER_DAY), Math.floorMod(value, MICROS_PER_DAY));
      case DECIMAL -> Optional.of(BigDecimal.valueOf(value, type.scale()).toPlainString());
      default -> Optional.of(Long.toString(value));
    };
  }

  private static Optional<String> moment(long day, long micros) {
    return day < FIRST_DAY || day > LAST_DAY
        ? Optional.empty()
        : Optional.of(YEAR_2000.plusDays(day).plus(micros, ChronoUnit.MICROS) + "Z");
  }

  /** Turns a double's bits into a long that sorts as it does, and back. */
  private static long sortable(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}
