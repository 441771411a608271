/// Typed scalar expressions: the form in which hooks, pruning, operators and devices see SQL.
@NullMarked
package dev.isinglass.expr;

import org.jspecify.annotations.NullMarked;
