package dev.loadlock.core.target;

/** One proposed change to a table, made from the state that had {@code generation}. */
public record Commit(
    CommitRecord record, long generation, Write write, Slice slice, Checkpoint checkpoint) {}
