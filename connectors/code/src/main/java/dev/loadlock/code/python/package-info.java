/** Tables that a Python file declares. */
@NullMarked
package dev.loadlock.code.python;

import org.jspecify.annotations.NullMarked;
