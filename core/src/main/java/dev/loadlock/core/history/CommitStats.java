package dev.loadlock.core.history;

import java.time.LocalDate;
import java.util.List;
import java.util.OptionalLong;

/**
 * What a commit leaves in the target for the guards of later runs.
 *
 * @param date the run's
 * @param scopeRows after the commit, if it replaced the whole table or a whole source system
 * @param columns those that the source filled; none if it gave no rows
 */
public record CommitStats(
    String load,
    LocalDate date,
    OptionalLong scopeRows,
    List<String> columns,
    boolean guardsSkipped) {}
