package dev.loadlock.core.gate;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.text.Durations;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The newest staged value of each of these columns is no older than its limit. */
public record Freshness(List<Limit> limits) implements Check {
  /** {@code measure} is empty until the check is fitted, and while the column has held no value. */
  public record Limit(String column, Duration age, Optional<Measure.Staleness> measure) {
    private Limit fitted(Fitting fitting) {
      Column found = fitting.column(column);
      return new Limit(
          found.name(),
          age,
          fitting.isTyped(found)
              ? Optional.of(new Measure.Staleness(found, since(found, fitting)))
              : Optional.empty());
    }

    // A date stands for its whole day, and a timestamp without a zone is in the project's.
    private String since(Column found, Fitting fitting) {
      ZonedDateTime since =
          fitting.now().minus(age).truncatedTo(ChronoUnit.SECONDS).atZone(fitting.zone());
      Object written =
          switch (found.type().kind()) {
            case DATE -> since.toLocalDate();
            case TIMESTAMP, TIMESTAMP_NS -> since.toLocalDateTime();
            case TIMESTAMPTZ -> since.toInstant();
            default -> throw Fitting.mismatch("freshness", found, "dates or timestamps");
          };
      return fitting.valueOf(written, found.type()).orElseThrow();
    }

    private Optional<String> judge(Measures batch) {
      return measure
          .filter(staleness -> batch.of(staleness).count() > 0)
          .map(
              staleness ->
                  "the newest %s%s is older than %s, that is before %s"
                      .formatted(
                          column,
                          batch.of(staleness).examples().isEmpty()
                              ? ""
                              : " " + batch.of(staleness).describeExamples(),
                          Durations.format(age),
                          staleness.since()));
    }
  }

  @Override
  public String name() {
    return "freshness";
  }

  @Override
  public Object value() {
    Map<String, Object> block = new LinkedHashMap<>();
    limits.forEach(limit -> block.put(limit.column(), Durations.format(limit.age())));
    return block;
  }

  @Override
  public List<Measure> measures() {
    return limits.stream().<Measure>flatMap(limit -> limit.measure().stream()).toList();
  }

  @Override
  public Optional<String> judge(Measures batch) {
    return Check.all(limits.stream().flatMap(limit -> limit.judge(batch).stream()));
  }

  @Override
  public Check fitted(Fitting fitting) {
    return new Freshness(limits.stream().map(limit -> limit.fitted(fitting)).toList());
  }
}
