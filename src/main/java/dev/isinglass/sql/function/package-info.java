/// Binds calls by name: of scalar, aggregate, window and table functions.
@NullMarked
package dev.isinglass.sql.function;

import org.jspecify.annotations.NullMarked;
