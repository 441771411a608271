/// The logical plan that the planner's rewrites work on.
@NullMarked
package dev.isinglass.plan.logical;

import org.jspecify.annotations.NullMarked;
