/// The one exception type that reaches users, and its codes.
@NullMarked
package dev.isinglass.error;

import org.jspecify.annotations.NullMarked;
