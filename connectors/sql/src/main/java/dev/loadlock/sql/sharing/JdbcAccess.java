package dev.loadlock.sql.sharing;

import java.util.Map;

/**
 * How another machine connects.
 *
 * @param description names the database, without secrets
 * @param url holds no secret
 * @param driverArtifact the driver's Maven coordinates, without a version
 * @param properties the driver's, among them {@code password}
 */
public record JdbcAccess(
    String description,
    String host,
    String url,
    String driverClass,
    String driverArtifact,
    Map<String, String> properties) {
  @Override
  public String toString() {
    return description;
  }
}
