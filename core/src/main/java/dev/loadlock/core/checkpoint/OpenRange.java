package dev.loadlock.core.checkpoint;

import java.util.Optional;
import java.util.Set;

/**
 * Cursor values that were passed while rows with them could still arrive. Runs read them again
 * until one has seen the end of every transaction that was open.
 *
 * @param from empty for the very beginning
 * @param nextId it stays open while a transaction with a lower id is
 * @param transactions or while one of these is
 * @param runs or for so many more runs, whatever the database says
 */
public record OpenRange(Optional<String> from, long nextId, Set<String> transactions, int runs) {}
