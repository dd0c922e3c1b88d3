package dev.loadlock.sql.sharing;

/**
 * What one connection runs, as two prepared statements without parameters.
 *
 * @param setup begins the transaction, and fails unless the query will see the right rows
 * @param isRepeatable whether running it again gives the same rows, or else fails
 */
public record ReadPartition(String setup, String query, boolean isRepeatable) {
  public static String column(int position) {
    return "c" + position;
  }
}
