/** A change to a table, its proof, and the state that it leaves. */
@NullMarked
package dev.loadlock.core.commit;

import org.jspecify.annotations.NullMarked;
