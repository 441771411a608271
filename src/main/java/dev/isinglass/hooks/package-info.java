/// Implied predicates and interval analysis of expressions, with the plugins' hooks.
@NullMarked
package dev.isinglass.hooks;

import org.jspecify.annotations.NullMarked;
