/// What is known of each table's files, kept off the heap and across restarts. It is a cache.
@NullMarked
package dev.isinglass.storage.index;

import org.jspecify.annotations.NullMarked;
