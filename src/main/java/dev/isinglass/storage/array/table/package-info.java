/// A dataset of arrays as a table, by the CF conventions.
@NullMarked
package dev.isinglass.storage.array.table;

import org.jspecify.annotations.NullMarked;
