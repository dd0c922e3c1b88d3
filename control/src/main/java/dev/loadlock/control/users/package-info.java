/** Users, their grants and their credentials. */
@NullMarked
package dev.loadlock.control.users;

import org.jspecify.annotations.NullMarked;
