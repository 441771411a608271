package dev.isinglass.storage.array.codec;

import dev.isinglass.column.Buffer;

/// Undoes one step of a chunk's encoding.
@FunctionalInterface
public interface ChunkCodec {
  /// Decodes the first `length` bytes of `input` into `output`, which it grows, and gives their new
  /// length. Damage, and a result of more than `most` bytes, is a `MalformedFileException`.
  long decode(Buffer input, long length, Buffer output, long most);
}
