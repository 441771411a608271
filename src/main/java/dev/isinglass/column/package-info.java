/// Types, accounted off-heap memory, and column vectors in Arrow's layout.
@NullMarked
package dev.isinglass.column;

import org.jspecify.annotations.NullMarked;
