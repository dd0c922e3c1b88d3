package dev.loadlock.control.workflows;

import java.util.Optional;

/**
 * A slot that a tick has begun.
 *
 * @param owner the work folder of the tick that is running it, or was when it crashed
 * @param finished false while it may have loads that are still to run
 * @param problem why some of its loads could not even start
 */
public record TakenSlot(
    long id,
    String workflow,
    Slot slot,
    Optional<String> owner,
    boolean finished,
    Optional<String> problem) {}
