/// Evaluates scalar expressions and filters over batches.
@NullMarked
package dev.isinglass.exec.scalar;

import org.jspecify.annotations.NullMarked;
