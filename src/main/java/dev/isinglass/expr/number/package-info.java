/// The functions of numbers, and the kernels of arithmetic.
@NullMarked
package dev.isinglass.expr.number;

import org.jspecify.annotations.NullMarked;
