/// Hash and nested-loop joins.
@NullMarked
package dev.isinglass.exec.join;

import org.jspecify.annotations.NullMarked;
