/** Times whole loads against their bare engines, and the server under load. */
@NullMarked
package dev.loadlock.bench;

import org.jspecify.annotations.NullMarked;
