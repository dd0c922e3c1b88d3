/** How guards and drift rules are described, set and reported. */
@NullMarked
package dev.loadlock.core.rule;

import org.jspecify.annotations.NullMarked;
