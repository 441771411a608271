/// The functions of lists, maps and structs.
@NullMarked
package dev.isinglass.expr.nested;

import org.jspecify.annotations.NullMarked;
