/// Writes Parquet files from batches.
@NullMarked
package dev.isinglass.storage.parquet.write;

import org.jspecify.annotations.NullMarked;
