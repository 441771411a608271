/// What bounds can say about the pairs of a join.
@NullMarked
package dev.isinglass.hooks.pair;

import org.jspecify.annotations.NullMarked;
