/** The contract that every target must pass, with the fakes and faults that it uses. */
@NullMarked
package dev.loadlock.testkit;

import org.jspecify.annotations.NullMarked;
