/// Turns the logical plan into the physical one.
@NullMarked
package dev.isinglass.plan.lower;

import org.jspecify.annotations.NullMarked;
