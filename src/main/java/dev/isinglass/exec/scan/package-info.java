/// The scan operator.
@NullMarked
package dev.isinglass.exec.scan;

import org.jspecify.annotations.NullMarked;
