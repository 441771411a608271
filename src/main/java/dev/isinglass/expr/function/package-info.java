/// What a built-in function is declared with, and what its kernels share.
@NullMarked
package dev.isinglass.expr.function;

import org.jspecify.annotations.NullMarked;
