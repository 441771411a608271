/// Operators that hold no rows: filter, project, limit, union and values.
@NullMarked
package dev.isinglass.exec.stream;

import org.jspecify.annotations.NullMarked;
