/// What the binder and the rules both ask about a logical plan, and both build.
@NullMarked
package dev.isinglass.sql.algebra.tools;

import org.jspecify.annotations.NullMarked;
