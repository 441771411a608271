/// Hash tables that give keys dense ids, for grouping, joining and dictionaries.
@NullMarked
package dev.isinglass.exec.hash;

import org.jspecify.annotations.NullMarked;
