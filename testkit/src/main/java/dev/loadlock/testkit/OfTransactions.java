package dev.loadlock.testkit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Marks the parts of the contract that need a database's transactions, indexes, sequences or ledger
 * tables. Iceberg has none of them, so its module leaves this tag out, and tests what it promises
 * in their place.
 */
@Tag("transactions")
@Retention(RetentionPolicy.RUNTIME)
@interface OfTransactions {}
