/// Window functions, and UNNEST.
@NullMarked
package dev.isinglass.exec.window;

import org.jspecify.annotations.NullMarked;
