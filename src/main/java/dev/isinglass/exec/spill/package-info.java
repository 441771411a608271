/// Rows set aside in memory or, when that is short, on disk.
@NullMarked
package dev.isinglass.exec.spill;

import org.jspecify.annotations.NullMarked;
