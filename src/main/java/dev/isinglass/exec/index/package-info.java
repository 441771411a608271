/// Joins by bounds: trees of boxes, and the searches that spare a join most of its pairs.
@NullMarked
package dev.isinglass.exec.index;

import org.jspecify.annotations.NullMarked;
