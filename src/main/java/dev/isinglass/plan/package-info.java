/// The planner: its phases, what it is given and what it returns.
@NullMarked
package dev.isinglass.plan;

import org.jspecify.annotations.NullMarked;
