/// Boxed values as JSON, and as the cells of text formats.
@NullMarked
package dev.isinglass.column.json;

import org.jspecify.annotations.NullMarked;
