/** The HTTP server, and what its sites share. */
@NullMarked
package dev.loadlock.app.web;

import org.jspecify.annotations.NullMarked;
