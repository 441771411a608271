/// Loads, verifies, stores and swaps plugins, and lends each query a snapshot of their functions.
@NullMarked
package dev.isinglass.plugin;

import org.jspecify.annotations.NullMarked;
