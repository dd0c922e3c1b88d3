package dev.loadlock.api;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A DuckDB file, with a table of users to load into it. */
record Warehouse(Path file) {
  record User(long id, String fullName) {}

  static Warehouse in(Path folder) {
    return new Warehouse(folder.resolve("warehouse.duckdb"));
  }

  static Stream<User> usersUpTo(long count) {
    return LongStream.rangeClosed(1, count).mapToObj(id -> new User(id, "user " + id));
  }

  static Table users(long count) {
    return users(Rows.ofStream(() -> usersUpTo(count)));
  }

  static Table users(Rows<User> rows) {
    return Table.ofRecords("users", User.class, rows);
  }

  Loadlock loadlock() {
    return Loadlock.duckDb(file);
  }

  long count(String table) {
    return Long.parseLong(column("select count(*) from " + table).get(0));
  }

  List<String> column(String query) {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
        ResultSet rows = connection.createStatement().executeQuery(query)) {
      List<String> cells = new ArrayList<>();
      while (rows.next()) {
        cells.add(rows.getString(1));
      }
      return cells;
    } catch (SQLException e) {
      throw new AssertionError(query, e);
    }
  }
}
