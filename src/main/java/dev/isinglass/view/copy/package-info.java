/// Writes, refreshes and reads the Parquet files of a materialized view.
@NullMarked
package dev.isinglass.view.copy;

import org.jspecify.annotations.NullMarked;
