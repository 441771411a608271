package dev.isinglass.offload.device;

import java.lang.foreign.MemorySegment;
import java.util.List;

/// Normalized keys: columns of unsigned 64-bit words, the most significant column first.
///
/// Kernels only compare words. Direction, NULLs, float order and string ranks are the caller's to
/// fold in. Fewer words and fewer varying bits are faster, wherever in the word those bits lie.
public record Keys(List<MemorySegment> words, int rows) {
  /// The most words in a key.
  public static final int MAX_WORDS = 64;

  public Keys {
    words = List.copyOf(words);
    if (words.isEmpty() || words.size() > MAX_WORDS || rows < 0) {
      throw new IllegalArgumentException(words.size() + " key words for " + rows + " rows");
    }
  }

  public static Keys of(int rows, MemorySegment... words) {
    return new Keys(List.of(words), rows);
  }
}
