package dev.loadlock.core.drift;

import java.util.List;
import java.util.Optional;

/**
 * The rows that drift looks at: all of them if they are few, else an even share.
 *
 * @param key that of a row: the load's own, else the one that the last run found
 * @param latest further rows, from the new end of a large stage
 */
record Sample(
    List<Profiler.Row> rows,
    boolean isEverything,
    List<String> key,
    Optional<MatchedSample> pairing,
    List<Profiler.Row> latest) {}
