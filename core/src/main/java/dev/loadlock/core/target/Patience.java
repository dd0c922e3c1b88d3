package dev.loadlock.core.target;

import dev.loadlock.core.run.Cancellation;
import java.time.Duration;

/** How long a call may wait for a lock, and what makes it give up at once. */
public record Patience(Duration lockTimeout, Cancellation cancellation) {}
