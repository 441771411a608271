/// Rows that are computed once and read many times: shared WITH queries, and recursion.
@NullMarked
package dev.isinglass.exec.share;

import org.jspecify.annotations.NullMarked;
