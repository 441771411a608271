/// The functions of dates, times and intervals.
@NullMarked
package dev.isinglass.expr.time;

import org.jspecify.annotations.NullMarked;
