/// Builds the logical nodes that evaluate bound clauses.
@NullMarked
package dev.isinglass.sql.pipeline;

import org.jspecify.annotations.NullMarked;
