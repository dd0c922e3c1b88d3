package dev.loadlock.testkit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Marks the parts of the contract that change stored rows, run a transformation or need SQL in the
 * target. A target of files refuses those loads, so its module leaves this tag out.
 */
@Tag("database")
@Retention(RetentionPolicy.RUNTIME)
@interface OfDatabases {}
