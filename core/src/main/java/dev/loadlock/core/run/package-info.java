/** What every part of a run shares: how it fails, stops and reports progress. */
@NullMarked
package dev.loadlock.core.run;

import org.jspecify.annotations.NullMarked;
