/// Hash aggregation and the aggregate functions.
@NullMarked
package dev.isinglass.exec.aggregate;

import org.jspecify.annotations.NullMarked;
