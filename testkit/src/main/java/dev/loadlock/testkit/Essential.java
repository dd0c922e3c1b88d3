package dev.loadlock.testkit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Marks the parts of the contract that every build runs, even on a target that takes seconds for a
 * load.
 */
@Tag("essential")
@Retention(RetentionPolicy.RUNTIME)
@interface Essential {}
