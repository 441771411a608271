/// Starts the engine, warms it up, and drains it.
@NullMarked
package dev.isinglass.http.lifecycle;

import org.jspecify.annotations.NullMarked;
