/// The rules and programs that rewrite the logical plan.
@NullMarked
package dev.isinglass.plan.logical;

import org.jspecify.annotations.NullMarked;
