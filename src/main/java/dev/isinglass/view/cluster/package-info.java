/// Orders rows along a space-filling curve over the ranks of some columns.
@NullMarked
package dev.isinglass.view.cluster;

import org.jspecify.annotations.NullMarked;
