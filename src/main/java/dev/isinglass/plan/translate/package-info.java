/// Translates Calcite's relational algebra into the logical plan.
@NullMarked
package dev.isinglass.plan.translate;

import org.jspecify.annotations.NullMarked;
