/// Isinglass's types, expressions and tables as nodes of Calcite's relational algebra.
@NullMarked
package dev.isinglass.sql.algebra;

import org.jspecify.annotations.NullMarked;
