/// Rewrites of the logical plan that keep its answer and never add an error.
@NullMarked
package dev.isinglass.plan.rewrite;

import org.jspecify.annotations.NullMarked;
