/// Reads Parquet files: footers, statistics and pages.
@NullMarked
package dev.isinglass.storage.parquet;

import org.jspecify.annotations.NullMarked;
