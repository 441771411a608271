/// The planner phase that applies the plugins' implies and propagate hooks.
@NullMarked
package dev.isinglass.plan.hook;

import org.jspecify.annotations.NullMarked;
