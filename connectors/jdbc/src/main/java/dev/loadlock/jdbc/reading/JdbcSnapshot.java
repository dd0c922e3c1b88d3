package dev.loadlock.jdbc.reading;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.ports.source.SurveyRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one table that pass its {@code where}, as one transaction sees them. */
public final class JdbcSnapshot {
  private static final int ROWS_PER_REPORT = 2048;

  private final JdbcSession session;
  private final String name;
  private final JdbcRelation relation;
  private final Optional<String> where;
  private final SurveyRequest request;

  JdbcSnapshot(
      JdbcSession session,
      String name,
      JdbcRelation relation,
      Optional<String> where,
      SurveyRequest request) {
    this.session = session;
    this.name = name;
    this.relation = relation;
    this.where = where;
    this.request = request;
  }

  /** The table's name and its database's, for messages. */
  public String name() {
    return name;
  }

  public List<@Nullable Object> aggregate(String... aggregates) {
    try {
      ResultSet row = select(List.of(aggregates), List.of());
      List<@Nullable Object> values = new ArrayList<>();
      while (row.next()) {
        for (int i = 1; i <= aggregates.length; i++) {
          values.add(row.getObject(i));
        }
      }
      finish();
      return values;
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** Passes each non-NULL value of a column to the consumer, as the database stores it. */
  public void each(JdbcField field, List<Restriction> restrictions, Consumer<Object> consumer) {
    each(field.selection(ColumnType.TEXT), restrictions, field::read, consumer);
  }

  private interface CellReader {
    @Nullable Object read(ResultSet row, int position) throws SQLException;
  }

  private void each(
      String selection,
      List<Restriction> restrictions,
      CellReader reader,
      Consumer<Object> consumer) {
    try {
      ResultSet rows = select(List.of(selection), restrictions);
      for (long row = 1; rows.next(); row++) {
        Object value = reader.read(rows, 1);
        if (value != null) {
          consumer.accept(value);
        }
        if (row % ROWS_PER_REPORT == 0) {
          request.cancellation().check();
          request.progress().report("surveying", row);
        }
      }
      finish();
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** Returns whether an expression, which is never NULL, is valid UTF-8 in every row. */
  public boolean isAlwaysUtf8(String text) {
    boolean[] isValid = {true};
    each(
        text,
        List.of(),
        (rows, position) -> Cells.text(rows.getBytes(position)),
        value -> isValid[0] &= value instanceof String);
    return isValid[0];
  }

  /** Fails unless the database accepts {@code where}. Reads no row. */
  void verifyFilter() {
    try {
      select(List.of("1"), List.of(new Restriction("1 = 0")));
      finish();
    } catch (SQLException e) {
      throw session.explain(
          e, where.isPresent() ? "Cannot apply where to " + name : "Cannot read " + name, true);
    }
  }

  /** Only one result may be open at a time. {@link #finish} closes it. */
  ResultSet select(List<String> selections, List<Restriction> restrictions) throws SQLException {
    return session.query(
        "select "
            + String.join(", ", selections)
            + " "
            + from(restrictions.stream().map(Restriction::sql).toList()),
        restrictions.stream().flatMap(restriction -> restriction.values().stream()).toList(),
        relation.fetchSize());
  }

  /** The {@code from} and {@code where} clauses for the rows that also pass these conditions. */
  public String from(List<String> further) {
    // The line break ends a comment in the user's condition.
    List<String> conditions =
        Stream.concat(where.stream(), further.stream()).map(sql -> "(" + sql + "\n)").toList();
    return "from "
        + relation.sql()
        + (conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions));
  }

  /** Runs a query in this transaction, and returns its first column, which must have no NULL. */
  public List<String> texts(String query) {
    try {
      ResultSet rows = session.query(query, List.of(), relation.fetchSize());
      List<String> texts = new ArrayList<>();
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
      finish();
      return texts;
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  void finish() throws SQLException {
    session.finishQuery();
    // An interrupted result may look like one that ended.
    request.cancellation().check();
  }

  RunFailure explain(SQLException failure) {
    return session.explain(failure, "Cannot read " + name, request.showValues());
  }

  SurveyRequest request() {
    return request;
  }
}
