/// Turns correlated sub-queries and IN into ordinary joins.
@NullMarked
package dev.isinglass.plan.logical.subquery;

import org.jspecify.annotations.NullMarked;
