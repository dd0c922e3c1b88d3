package dev.loadlock.spark.connect;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * The few calls of JDBC that {@code SqlSession} makes, so that the statements which targets share
 * run on Spark too. Spark's own JDBC driver has no prepared statements, and hides its session. A
 * result is read whole.
 */
final class SparkConnection {
  private interface Calls {
    @Nullable Object answer(String method, @Nullable Object[] arguments) throws SQLException;
  }

  private SparkConnection() {}

  static Connection over(ClusterSession cluster) {
    return proxy(
        Connection.class,
        (method, arguments) ->
            method.equals("prepareStatement")
                ? statement(cluster, String.valueOf(arguments[0]))
                : unknown(method));
  }

  private static PreparedStatement statement(ClusterSession cluster, String sql) {
    List<@Nullable Object> values = new ArrayList<>();
    return proxy(
        PreparedStatement.class,
        (method, arguments) ->
            switch (method) {
              case "setObject" -> values.add(arguments[1]);
              case "execute" -> !run(cluster, StandardSql.bind(sql, values)).isEmpty();
              case "executeQuery" -> result(run(cluster, StandardSql.bind(sql, values)));
              // Spark does not count what a statement wrote.
              case "getLargeUpdateCount" -> -1L;
              case "cancel" -> {
                cluster.interrupt();
                yield null;
              }
              case "close" -> null;
              default -> unknown(method);
            });
  }

  private static List<Row> run(ClusterSession cluster, String sql) throws SQLException {
    try {
      return cluster.rowsOf(sql).collectAsList();
    } catch (Exception e) {
      throw new SQLException(
          e.getMessage(), e instanceof SparkThrowable spark ? spark.getSqlState() : null, e);
    }
  }

  private static ResultSet result(List<Row> rows) {
    AtomicInteger position = new AtomicInteger(-1);
    Function<@Nullable Object, Optional<Object>> cell =
        column ->
            Optional.ofNullable(rows.get(position.get()).get((Integer) requireNonNull(column) - 1));
    return proxy(
        ResultSet.class,
        (method, arguments) ->
            switch (method) {
              case "next" -> position.incrementAndGet() < rows.size();
              case "getString" -> cell.apply(arguments[0]).map(Object::toString).orElse(null);
              case "getLong" ->
                  cell.apply(arguments[0]).map(value -> Long.valueOf(value.toString())).orElse(0L);
              case "getMetaData" ->
                  proxy(
                      ResultSetMetaData.class,
                      (asked, none) ->
                          asked.equals("getColumnCount") ? rows.get(0).size() : unknown(asked));
              case "close" -> null;
              default -> unknown(method);
            });
  }

  private static Object unknown(String method) {
    throw new UnsupportedOperationException(method);
  }

  private static <T> T proxy(Class<T> type, Calls calls) {
    return type.cast(
        Proxy.newProxyInstance(
            SparkConnection.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> calls.answer(method.getName(), arguments)));
  }
}
