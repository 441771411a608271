/// The aggregates, and the states that they keep.
@NullMarked
package dev.isinglass.expr.aggregate;

import org.jspecify.annotations.NullMarked;
