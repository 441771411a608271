/// What a condition reads, rejects and equates, and its simplest form.
@NullMarked
package dev.isinglass.expr.logic;

import org.jspecify.annotations.NullMarked;
