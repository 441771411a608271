/// The logical algebra: the Calcite nodes that the binder builds and the planner's rules rewrite,
/// and what both ask about them.
@NullMarked
package dev.isinglass.sql.algebra;

import org.jspecify.annotations.NullMarked;
