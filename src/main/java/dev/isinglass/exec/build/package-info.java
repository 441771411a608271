/// Turns a physical plan into operators.
@NullMarked
package dev.isinglass.exec.build;

import org.jspecify.annotations.NullMarked;
