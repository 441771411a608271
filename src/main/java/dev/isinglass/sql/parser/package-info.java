/// Parses the dialect with Calcite's grammar, which it feeds with tokens of its own.
@NullMarked
package dev.isinglass.sql.parser;

import org.jspecify.annotations.NullMarked;
