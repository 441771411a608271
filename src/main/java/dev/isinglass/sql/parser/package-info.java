/// Reads the dialect into the records of `Syntax`, `QuerySyntax` and `FromSyntax`.
@NullMarked
package dev.isinglass.sql.parser;

import org.jspecify.annotations.NullMarked;
