/// Operators that collect their input and run a device's kernels over it.
@NullMarked
package dev.isinglass.offload.operator;

import org.jspecify.annotations.NullMarked;
