/** A program that uses Loadlock as a library. */
@NullMarked
package dev.loadlock.example;

import org.jspecify.annotations.NullMarked;
