package dev.isinglass.storage.array.model;

import dev.isinglass.storage.file.StoredFile;
import org.jspecify.annotations.Nullable;

/// Finds the chunks of one variable.
@FunctionalInterface
public interface ChunkIndex {
  /// Where a chunk's bytes are.
  ///
  /// @param skippedCodecs a bit for each codec, in the order of writing, that was not applied
  record Location(StoredFile file, long offset, long length, int skippedCodecs) {}

  /// Null if the chunk was never written.
  ///
  /// @param position counted in chunks
  @Nullable Location find(long[] position, ArrayIo io);
}
