/// Estimates row counts and orders joins.
@NullMarked
package dev.isinglass.plan.logical.join;

import org.jspecify.annotations.NullMarked;
