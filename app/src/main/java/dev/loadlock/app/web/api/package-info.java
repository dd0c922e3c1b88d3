/** The JSON API, its description, and what monitoring reads. */
@NullMarked
package dev.loadlock.app.web.api;

import org.jspecify.annotations.NullMarked;
