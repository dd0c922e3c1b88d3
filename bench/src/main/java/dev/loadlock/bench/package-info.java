/** Times whole loads against their bare engines. */
@NullMarked
package dev.loadlock.bench;

import org.jspecify.annotations.NullMarked;
