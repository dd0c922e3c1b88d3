/** Puts the service layer and the connectors together. */
@NullMarked
package dev.loadlock.bundle;

import org.jspecify.annotations.NullMarked;
