/// Interval rules: from what the arguments may hold to what a call may give.
@NullMarked
package dev.isinglass.expr.range;

import org.jspecify.annotations.NullMarked;
