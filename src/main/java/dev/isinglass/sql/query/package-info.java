/// Binds statements, and queries clause by clause, and stacks their logical nodes.
/// `Analyzer` is the way in.
@NullMarked
package dev.isinglass.sql.query;

import org.jspecify.annotations.NullMarked;
