package dev.loadlock.jdbc;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.DatasetName;
import dev.loadlock.core.text.SqlLexer;
import dev.loadlock.jdbc.reading.JdbcEngine;
import dev.loadlock.jdbc.reading.JdbcField;
import dev.loadlock.jdbc.reading.JdbcRelation;
import dev.loadlock.ports.source.SourceTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** A SQLite file, opened read-only. */
record SqliteEngine(Path path, String description) implements JdbcEngine {
  private static final Optional<String> MAIN = Optional.of("main");
  // A wait for a lock cannot be interrupted, so it is short, and the run is retryable.
  private static final int BUSY_MILLIS = 5000;

  @Override
  public Connection connect() throws SQLException {
    if (!Files.isRegularFile(path)) {
      throw new RunFailure(
          "There is no SQLite file " + description + ". Check the connection's database.");
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setOpenMode(SQLiteOpenMode.OPEN_URI);
    // The driver lets one thread in at a time, so SQLite need not lock for each cell too.
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    config.setBusyTimeout(BUSY_MILLIS);
    // A URI keeps a question mark in the path from starting the options.
    Connection connection = config.createConnection("jdbc:sqlite:" + path.toUri());
    connection.setAutoCommit(false);
    return connection;
  }

  @Override
  public DatasetName dataset(SourceTable table) {
    return DatasetName.inFile("sqlite", path, table.name());
  }

  @Override
  public List<SourceTable> tables(Connection connection) throws SQLException {
    // Shadow tables hold the insides of full-text and other virtual tables.
    return CatalogQueries.list(
        connection,
        "select name from pragma_table_list where schema = 'main' and type <> 'shadow' and name in (select name from sqlite_schema where name not like 'sqlite\\_%' escape '\\')",
        row -> new SourceTable(MAIN, row.getString(1)));
  }

  @Override
  public Optional<String> defaultSchema(Connection connection) {
    return MAIN;
  }

  @Override
  public JdbcRelation relation(Connection connection, SourceTable table) throws SQLException {
    boolean inUtf8 =
        CatalogQueries.list(connection, "pragma encoding", row -> row.getString(1))
            .contains("UTF-8");
    SqliteCensus census = new SqliteCensus();
    List<JdbcField> fields =
        CatalogQueries.list(
            connection,
            "select name, type from pragma_table_xinfo(?) where hidden <> 1 order by cid",
            row -> census.add(new SqliteField(row.getString(1), row.getString(2), inUtf8, census)),
            table.name());
    return new JdbcRelation(
        "main." + CatalogQueries.quoted(table.name(), "`"), fields, 0, List.of());
  }

  /** SQLite takes a misspelled name in double quotes for text, but not one in backticks. */
  @Override
  public String condition(Connection connection, String where) {
    return WhereSyntax.SQLITE.lexer().tokens(WhereSyntax.SQLITE.verified(where)).stream()
        .map(SqlLexer.Token::text)
        .map(
            token ->
                token.startsWith("\"")
                    ? CatalogQueries.quoted(
                        token.substring(1, token.length() - 1).replace("\"\"", "\""), "`")
                    : token)
        .collect(joining());
  }

  @Override
  public boolean mayPass(SQLException failure) {
    return failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code
        || failure.getErrorCode() == SQLiteErrorCode.SQLITE_LOCKED.code;
  }

  @Override
  public String wording(SQLException failure) {
    String words =
        String.valueOf(failure.getMessage())
            .replaceFirst("(?s)^\\[SQLITE_\\w+] .*? \\((.*)\\)$", "$1");
    return mayPass(failure)
        ? words + ". Wait for its writer to finish, or put the file in WAL mode"
        : words;
  }
}
