/// Moves conditions towards the scans: one rule for each operator that a filter can pass.
@NullMarked
package dev.isinglass.plan.logical.filter;

import org.jspecify.annotations.NullMarked;
