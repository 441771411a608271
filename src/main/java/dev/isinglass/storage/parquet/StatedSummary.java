package dev.isinglass.storage.parquet;

import org.jspecify.annotations.Nullable;

/// What a writer states about a column chunk or a page, not yet checked.
///
/// @param nulls negative if not stated, like `nans`
/// @param min as stored; null if not stated or not to be trusted, like `max`
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record StatedSummary(long nulls, long nans, byte @Nullable [] min, byte @Nullable [] max) {
  static final StatedSummary NOTHING = new StatedSummary(-1, -1, null, null);
}
