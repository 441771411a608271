/// Estimates row counts and orders joins.
@NullMarked
package dev.isinglass.plan.join;

import org.jspecify.annotations.NullMarked;
