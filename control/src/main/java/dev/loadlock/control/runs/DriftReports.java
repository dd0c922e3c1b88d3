package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.core.drift.ColumnKind;
import dev.loadlock.core.drift.DriftReport;
import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What drift measured in each load's last runs, for charts and inspections. What it has learned is
 * in the target.
 */
public record DriftReports(StateDatabase database) {
  public static final int MOST_RUNS = 30;

  // A wide table keeps fewer runs.
  private static final int MOST_COLUMNS_IN_ALL = 3_000;
  private static final int FEWEST_RUNS = 8;

  /** One run, with its report. */
  public record Entry(Run run, DriftReport report) {}

  public void keep(Run run, DriftReport report) {
    String load = run.request().name().toLowerCase(Locale.ROOT);
    int kept =
        Math.max(
            FEWEST_RUNS,
            Math.min(MOST_RUNS, MOST_COLUMNS_IN_ALL / Math.max(1, report.columns().size())));
    database.execute(
        "insert into drift_reports values (?, ?, ?, ?, ?) on conflict (run_id) do update set target_keys = excluded.target_keys, attempt_id = excluded.attempt_id, packed = excluded.packed",
        run.id(),
        run.start().id(),
        load,
        pack(report),
        run.targetKey());
    database.execute(
        "delete from drift_reports where run_id in (select run_id from drift_reports where load_name = ? and target_keys = ? order by run_id desc limit 1000 offset ?)",
        load,
        run.targetKey(),
        kept);
  }

  public Optional<DriftReport> of(Run run) {
    return database.read(
        session ->
            session
                .select(
                    "select packed from drift_reports where run_id = ? and attempt_id = ?",
                    run.id(),
                    run.start().id())
                .find(row -> Unpacker.read(row.getString(1), DriftReports::unpack)));
  }

  /** Returns the reports of those runs that have one. */
  public List<Entry> of(List<Run> runs) {
    return database.read(
        session ->
            runs.stream()
                .flatMap(run -> of(run).map(report -> new Entry(run, report)).stream())
                .toList());
  }

  private static String pack(DriftReport report) {
    Packer out = new Packer();
    out.value(report.runs());
    out.list(
        report.columns(),
        column -> {
          List.of(
                  column.name(),
                  column.kind(),
                  column.usual(),
                  column.staged(),
                  (float) column.empty())
              .forEach(out::value);
          out.list(column.level().stream().boxed().toList(), out::value);
        });
    out.list(
        report.causes(),
        cause -> {
          out.text(cause.rule());
          out.list(cause.columns(), out::text);
          out.text(cause.explanation());
        });
    return out.toString();
  }

  private static DriftReport unpack(Unpacker in) {
    return new DriftReport(
        in.integer(),
        in.list(
            () ->
                new DriftReport.ColumnReport(
                    in.text(),
                    ColumnKind.valueOf(in.text()),
                    in.text(),
                    in.text(),
                    Double.parseDouble(in.text()),
                    in.list(in::text).stream().mapToDouble(Double::parseDouble).findFirst())),
        in.list(() -> new DriftReport.Cause(in.text(), in.list(in::text), in.text())));
  }
}
