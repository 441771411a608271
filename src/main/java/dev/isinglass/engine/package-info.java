/// Wires catalog, plugins, planner, operators and devices together; usable from a plain main.
@NullMarked
package dev.isinglass.engine;

import org.jspecify.annotations.NullMarked;
