/** The web console. Its templates are in {@code src/main/jte}. */
@NullMarked
package dev.loadlock.app.web.console;

import org.jspecify.annotations.NullMarked;
