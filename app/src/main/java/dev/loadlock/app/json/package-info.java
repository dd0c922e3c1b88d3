/** The JSON documents that programs read. Fields may be added, and never change their meaning. */
@NullMarked
package dev.loadlock.app.json;

import org.jspecify.annotations.NullMarked;
