/// The execution model: operators, their splits, and the pool that runs them.
@NullMarked
package dev.isinglass.exec;

import org.jspecify.annotations.NullMarked;
