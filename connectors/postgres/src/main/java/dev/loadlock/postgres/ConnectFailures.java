package dev.loadlock.postgres;

import dev.loadlock.core.run.RunFailure;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Words a failure to connect with its fix, and tells one that may pass from one that cannot. */
final class ConnectFailures {
  private ConnectFailures() {}

  /**
   * Adds what the driver leaves unsaid.
   *
   * @param worded the failure as any other of this server would be worded
   */
  static RunFailure explain(SQLException failure, RunFailure worded, String server) {
    String start = "Cannot connect to PostgreSQL at " + server + ": ";
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(20)
            .toList();
    for (Throwable cause : causes) {
      if (cause instanceof RunFailure own) {
        return new RunFailure(start + own.getMessage());
      }
      if (cause instanceof CertificateException) {
        return new RunFailure(
            start
                + "its TLS certificate has expired, or is not signed by one in sslrootcert. Set sslrootcert to the authority that signed it.",
            failure);
      }
      if (cause instanceof UnknownHostException) {
        return new RunFailure(
            RunFailure.Kind.RETRYABLE,
            start + "the host's name is not known. Check host.",
            failure);
      }
      if (cause instanceof SSLException
          && String.valueOf(cause.getMessage()).contains("fatal alert")) {
        return new RunFailure(
            start
                + "it refused the TLS handshake ("
                + cause.getMessage()
                + "). Check sslcert and sslkey.",
            failure);
      }
    }
    String message = "Cannot connect to " + worded.getMessage();
    String state = String.valueOf(failure.getSQLState());
    Optional<String> fix = lastingFix(state, String.valueOf(failure.getMessage()));
    if (fix.isPresent()) {
      return new RunFailure(message + " " + fix.get(), failure);
    }
    Throwable root = causes.get(causes.size() - 1);
    if (state.startsWith("08") && root instanceof IOException) {
      message =
          start
              + Objects.requireNonNullElse(root.getMessage(), "it closed the connection")
              + ". Check host and port, and that the server is running.";
    }
    return new RunFailure(worded.kind(), message, failure);
  }

  // The driver gives all of its own refusals the state of a broken connection.
  private static Optional<String> lastingFix(String state, String message) {
    if (state.equals("28P01") || message.contains("no password was provided")) {
      return Optional.of("Check user and password.");
    }
    if (state.equals("28000")) {
      return Optional.of("Check user, the TLS settings and the server's pg_hba.conf.");
    }
    if (state.equals("3D000")) {
      return Optional.of("Check database.");
    }
    if (message.toLowerCase(Locale.ROOT).contains("channel binding")) {
      return Optional.of("It needs TLS and a SCRAM password; else lower channel_binding.");
    }
    if (message.contains("does not support SSL")) {
      return Optional.of("Turn ssl on in the server, or lower sslmode.");
    }
    if (message.contains("SSL root certificate")) {
      return Optional.of(
          "Set sslrootcert to the PEM file of the authority that signed the server's certificate.");
    }
    return message.contains("could not be verified")
        ? Optional.of(
            "Set host to a name in the server's certificate, or sslmode to \"verify-ca\".")
        : Optional.empty();
  }
}
