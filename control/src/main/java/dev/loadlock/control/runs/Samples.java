package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.state.StateSession;
import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import dev.loadlock.core.text.Words;
import dev.loadlock.ports.targets.FailedRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The cell values that the run log holds: offending rows, and examples in messages. */
public record Samples(StateDatabase database) {
  private static final String OF_TABLE =
      "select attempt_id from attempts where target = ? and lower(table_name) = lower(?)";
  private static final String ERASED = "[erased]";
  // A row that never reached the table has values that a purge cannot know, so all examples go.
  private static final Pattern EXAMPLES =
      Pattern.compile("(?<=such as |among them |: )(?<!failed: )\\(.*\\)");
  private static final Pattern MISFIT = Pattern.compile("(?<=[Tt]he value )\".*?\"(?= |\\.|,|$)");

  public void keep(Run run, FailedRows offenders) {
    if (offenders.rows().isEmpty()) {
      return;
    }
    Packer packed = new Packer();
    packed.list(offenders.columns(), packed::text);
    packed.list(offenders.rows(), row -> packed.list(row, packed::text));
    // PostgreSQL's text cannot hold a NUL.
    database.execute(
        "insert into offenders values (?, ?, ?)",
        run.start().id(),
        packed.toString().replace('\0', '␀'),
        offenders.total());
  }

  public FailedRows of(Run run) {
    return database
        .read(
            session ->
                session
                    .select(
                        "select packed, total from offenders where attempt_id = ?",
                        run.start().id())
                    .find(
                        row -> {
                          long total = row.getLong(2);
                          return Unpacker.read(row.getString(1), in -> unpack(in, total));
                        }))
        .orElse(FailedRows.NONE);
  }

  private static FailedRows unpack(Unpacker in, long total) {
    List<String> columns = in.list(in::text);
    List<List<@Nullable String>> rows =
        in.list(
            () -> {
              List<@Nullable String> cells = new ArrayList<>();
              for (int left = in.integer(); left > 0; left--) {
                cells.add(in.textOrNull());
              }
              return cells;
            });
    return new FailedRows(columns, rows, Math.max(total, rows.size()));
  }

  /**
   * Drops a table's offending rows and drift's reports, and takes examples and these values out of
   * its messages.
   */
  public void erase(String target, String table, Set<String> values) {
    // The longest first, since one may hold another.
    List<String> shown =
        values.stream()
            .filter(value -> !value.isEmpty())
            .map(Words::excerpt)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    database.transaction(
        session -> {
          for (String store : List.of("offenders", "drift_reports")) {
            session.execute(
                "delete from " + store + " where attempt_id in (" + OF_TABLE + ")", target, table);
          }
          redact(session, "attempts", "attempt_id", "error", shown, target, table);
          redact(session, "notes", "id", "message", shown, target, table);
          return true;
        });
  }

  private static void redact(
      StateSession session,
      String store,
      String id,
      String column,
      List<String> values,
      String target,
      String table) {
    List<Map.Entry<Object, String>> messages =
        session
            .select(
                "select %1$s, %2$s from %3$s where %2$s is not null and attempt_id in (%4$s)"
                    .formatted(id, column, store, OF_TABLE),
                target,
                table)
            .list(row -> Map.entry(row.getObject(1), row.getString(2)));
    for (Map.Entry<Object, String> message : messages) {
      String redacted = redact(message.getValue(), values);
      if (!redacted.equals(message.getValue())) {
        session.execute(
            "update %s set %s = ? where %s = ?".formatted(store, column, id),
            redacted,
            message.getKey());
      }
    }
  }

  /** Messages set a value off by parentheses or quotes, which tells it from their counts. */
  private static String redact(String message, List<String> values) {
    String redacted = message;
    for (String value : message.matches("(?s).*[(\"'].*") ? values : List.<String>of()) {
      if (redacted.contains(value)) {
        redacted =
            redacted.replaceAll("(?<=[(\"']|, )" + Pattern.quote(value) + "(?=[)\"']|, )", ERASED);
      }
    }
    redacted = EXAMPLES.matcher(redacted).replaceAll("(" + ERASED + ")");
    return MISFIT.matcher(redacted).replaceAll('"' + ERASED + '"');
  }
}
