/// Sorting, in memory and on disk, and top-k.
@NullMarked
package dev.isinglass.exec.sort;

import org.jspecify.annotations.NullMarked;
