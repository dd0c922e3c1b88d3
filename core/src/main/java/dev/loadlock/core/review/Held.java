package dev.loadlock.core.review;

import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.target.Checkpoint;
import dev.loadlock.core.target.Write;
import java.time.Instant;
import java.util.List;

/**
 * The staged rows of an attempt that only guards stopped, with all that publishing them takes.
 *
 * @param at when they were judged
 * @param key by which they pair up with stored rows; empty for whole rows
 */
public record Held(
    String attemptId,
    long runId,
    Instant at,
    Instant until,
    Write write,
    TableShape shape,
    List<String> key,
    Checkpoint checkpoint) {}
