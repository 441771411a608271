/// Binds operators, column names and sub-queries.
@NullMarked
package dev.isinglass.sql.expression;

import org.jspecify.annotations.NullMarked;
