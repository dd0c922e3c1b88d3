package dev.loadlock.postgres;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.settings.Section;
import dev.loadlock.core.text.Words;
import dev.loadlock.sql.SqlServer;
import dev.loadlock.sql.sharing.JdbcAccess;
import dev.loadlock.sql.sharing.SharedTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A connection of {@code kind = "postgres"}. */
public final class PostgresEndpoint implements SqlServer {
  public static final String KIND = "postgres";

  private static final int CONNECT_SECONDS = 15;
  private static final int USUAL_PARTITIONS = 8;
  private static final List<String> SSL_MODES =
      List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");
  // Connection, rollback, too many connections, lock, and a server that is starting or stopping.
  private static final Pattern MAY_PASS = Pattern.compile("08...|40...|53300|55P03|57P0[1235]");
  // Errors about data may quote a cell, and so may one that a trigger raises.
  private static final Pattern QUOTES_VALUES = Pattern.compile("22...|P0...");

  private final PGSimpleDataSource source;
  private final String description;
  private final int mostPartitions;

  private PostgresEndpoint(PGSimpleDataSource source, String description, int mostPartitions) {
    this.source = source;
    this.description = description;
    this.mostPartitions = mostPartitions;
  }

  /** Reads the connection's settings. Empty if one that it needs is wrong. */
  public static Optional<PostgresEndpoint> read(Section connection) {
    connection.require("user", "\"loader\"");
    connection.require("database", "\"app\"");
    String host = connection.text("host").orElse("localhost");
    int port = connection.number("port", 1, 65_535).orElse(5432L).intValue();
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setServerNames(
        new String[] {host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host});
    source.setPortNumbers(new int[] {port});
    connection.secret("password").ifPresent(source::setPassword);
    readTls(connection, source);
    source.setApplicationName("loadlock");
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setLoginTimeout(2 * CONNECT_SECONDS);
    source.setTcpKeepAlive(true);
    source.setLogServerErrorDetail(false);
    int mostPartitions = SharedTable.mostPartitions(connection, USUAL_PARTITIONS);
    Optional<String> user = connection.text("user");
    Optional<String> database = connection.text("database");
    user.ifPresent(source::setUser);
    database.ifPresent(source::setDatabaseName);
    return user.flatMap(known -> database)
        .map(name -> new PostgresEndpoint(source, host + ":" + port + "/" + name, mostPartitions));
  }

  private static void readTls(Section connection, PGSimpleDataSource source) {
    Optional<String> root = connection.path("sslrootcert").map(Path::toString);
    root.ifPresent(source::setSslRootCert);
    connection
        .parse(
            "sslmode",
            Words.oneOf(SSL_MODES),
            mode -> Optional.of(mode).filter(SSL_MODES::contains))
        // As in libpq, and unlike in the driver, require uses a root certificate that it is given.
        .map(mode -> mode.equals("require") && root.isPresent() ? "verify-ca" : mode)
        .ifPresent(source::setSslMode);
    if (connection.has("sslcert") || connection.has("sslkey")) {
      connection.require("sslcert", "\"client.crt\"");
      connection.require("sslkey", "\"client.key\"");
      source.setSslfactory(ClientCertificateSockets.class.getName());
    }
    connection.path("sslcert").map(Path::toString).ifPresent(source::setSslCert);
    connection.path("sslkey").map(Path::toString).ifPresent(source::setSslKey);
  }

  @Override
  public String description() {
    return description;
  }

  /**
   * Its session spells every value the same way, whatever the machine's or the server's settings.
   */
  @Override
  public Connection connect() {
    return connect(source);
  }

  /** As {@link #connect()}, for the commands of logical replication. */
  public Connection connectForReplication() {
    PGSimpleDataSource walSender = new PGSimpleDataSource();
    try {
      walSender.initializeFrom(source);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
    walSender.setReplication("database");
    walSender.setPreferQueryMode(PreferQueryMode.SIMPLE);
    walSender.setAssumeMinServerVersion("10");
    return connect(walSender);
  }

  /**
   * Statements that fix how values are spelled, and refuse rows that a policy would filter.
   *
   * @param scope {@code local} or {@code session}
   */
  public static String spellingSettings(String scope) {
    return "set %1$s time zone 'UTC'; set %1$s intervalstyle = postgres; set %1$s extra_float_digits = 3; set %1$s bytea_output = hex; set %1$s standard_conforming_strings = on; set %1$s row_security = off"
        .formatted(scope);
  }

  /** The most connections with which a cluster reads one table. */
  public int mostPartitions() {
    return mostPartitions;
  }

  /** Why no other machine can connect as this one does, as a clause. */
  public Optional<String> obstacleToSharing() {
    return new SharedSettings(source).obstacle();
  }

  public JdbcAccess access(long lockMillis) {
    return new SharedSettings(source).access(description, lockMillis);
  }

  private Connection connect(PGSimpleDataSource settings) {
    try {
      Connection connection = settings.getConnection();
      try (Statement statement = connection.createStatement()) {
        statement.execute(spellingSettings("session"));
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
      return connection;
    } catch (SQLException e) {
      throw ConnectFailures.explain(e, explain(e, true), description);
    }
  }

  @Override
  public RunFailure explain(SQLException failure, boolean showValues) {
    String state = Objects.requireNonNullElse(failure.getSQLState(), "");
    ServerErrorMessage server =
        failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
    String message = String.valueOf(server == null ? failure.getMessage() : server.getMessage());
    if (!showValues && QUOTES_VALUES.matcher(state).matches()) {
      message = "error " + state + ", whose details may quote a value, and show_values is false";
    } else if (showValues && server != null && server.getDetail() != null) {
      message += " (" + server.getDetail() + ")";
    }
    return new RunFailure(
        MAY_PASS.matcher(state).matches() ? RunFailure.Kind.RETRYABLE : RunFailure.Kind.PERMANENT,
        "PostgreSQL at "
            + description
            + ": "
            + Words.printable(message.replaceFirst("\\.$", ""))
            + ".",
        showValues ? failure : null);
  }
}
