/// The dialect: SQL text in, a typed tree of Calcite's relational algebra out.
@NullMarked
package dev.isinglass.sql;

import org.jspecify.annotations.NullMarked;
