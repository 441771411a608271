/// The logical algebra: the Calcite nodes that the binder builds and the planner's rules rewrite.
@NullMarked
package dev.isinglass.sql.algebra;

import org.jspecify.annotations.NullMarked;
