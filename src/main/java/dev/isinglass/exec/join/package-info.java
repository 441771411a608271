/// Hash and nested-loop joins, in memory or in parts.
@NullMarked
package dev.isinglass.exec.join;

import org.jspecify.annotations.NullMarked;
