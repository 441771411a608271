/// Finds functions and aggregates by name or key.
@NullMarked
package dev.isinglass.expr.catalog;

import org.jspecify.annotations.NullMarked;
