package dev.isinglass.storage.index;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// An index, and the listing that it was last compared with.
///
/// @param listed when that listing began; null if none has ended
/// @param listedNanos the same by [System#nanoTime], which no one sets back
/// @param listingNanos how long it took to list and compare; the most there is, if unknown
public record IndexState(
    IndexSnapshot files, @Nullable Instant listed, long listedNanos, long listingNanos) {
  static IndexState of(IndexFolder.Manifest manifest) {
    Instant listed = manifest.listed();
    Duration age = Duration.between(listed == null ? Instant.MAX : listed, Instant.now());
    return age.isNegative()
        ? new IndexState(manifest.files(), null, 0, Long.MAX_VALUE)
        : new IndexState(
            manifest.files(),
            listed,
            System.nanoTime() - Math.min(TimeUnit.NANOSECONDS.convert(age), Long.MAX_VALUE / 4),
            Long.MAX_VALUE);
  }

  IndexState withFiles(IndexSnapshot others) {
    return new IndexState(others, listed, listedNanos, listingNanos);
  }
}
