/** What assistants ask for, kept until a person decides. */
@NullMarked
package dev.loadlock.control.assistants;

import org.jspecify.annotations.NullMarked;
