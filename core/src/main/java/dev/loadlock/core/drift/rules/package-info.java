/** The drift rules, each of which declares what it measures and judges it. */
@NullMarked
package dev.loadlock.core.drift.rules;

import org.jspecify.annotations.NullMarked;
