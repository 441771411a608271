/// What is known at each place of a statement while it is bound: names, clauses and limits.
@NullMarked
package dev.isinglass.sql.scope;

import org.jspecify.annotations.NullMarked;
