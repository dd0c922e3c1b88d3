package dev.loadlock.sql.sharing;

/**
 * What one connection runs, as two prepared statements without parameters. It may do so again.
 *
 * @param setup begins the transaction, and fails unless the query will see the right rows
 */
public record Partition(String setup, String query) {
  public static String column(int position) {
    return "c" + position;
  }
}
