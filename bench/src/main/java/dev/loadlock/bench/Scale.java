package dev.loadlock.bench;

/**
 * How much of its data a case makes, and how much memory Loadlock has for it.
 *
 * @param settings what a project file needs for that
 */
record Scale(int times, String settings) {
  static final Scale USUAL = new Scale(1, "");

  static Scale limited(int times, long megabytes) {
    return new Scale(
        times,
        "[connections.w]\nkind = 'duckdb'\ndatabase = 'warehouse.duckdb'\nmemory_limit = '%dMiB'\n[targets.w]\nconnection = 'w'\n"
            .formatted(megabytes));
  }
}
