/** Serves assistants over the Model Context Protocol. */
@NullMarked
package dev.loadlock.app.mcp;

import org.jspecify.annotations.NullMarked;
