package dev.loadlock.core.commit;

import java.time.Instant;

/**
 * The target's proof that a commit happened. The run log only mirrors it.
 *
 * @param attemptId unique to one attempt of one run, even if the run log is lost
 * @param number counts that attempt's commits from 1
 * @param last whether it completed the run
 * @param rows the staged rows that it accepted
 */
public record CommitRecord(String attemptId, int number, boolean last, long rows, Instant at) {}
