/**
 * Loadlock as a library. Declare a {@link dev.loadlock.api.Table}, run it with a {@link
 * dev.loadlock.api.Loadlock}, and look at the {@link dev.loadlock.api.Outcome}.
 *
 * <p>This is the only package that stays compatible from release to release. Its objects are
 * immutable, and threads may share them. No argument may be null.
 */
@NullMarked
package dev.loadlock.api;

import org.jspecify.annotations.NullMarked;
