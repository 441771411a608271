package dev.isinglass.storage.parquet;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.format.Utf8Validator;
import java.lang.foreign.MemorySegment;

/// Decodes PLAIN byte arrays.
///
/// Text that is not UTF-8 is an error. Replacing the bad bytes would move values out of the bounds
/// that the file states for them, and pruning would then change answers.
final class Strings {
  private static final int BLOCK = 64;

  private Strings() {}

  /// Fills `count` rows of `target` from `at` on.
  ///
  /// @param from where the values start, if they have a fixed length
  static void read(Leaf leaf, Input input, long from, Vector target, int at, int count) {
    Buffer offsets = target.values();
    int start = offsets.getInt(at);
    if (leaf.width() == 0) {
      varying(input, target, at, count);
    } else {
      long length = (long) count * leaf.width();
      target.ensureBytes(start + length).copyFrom(input.bytes, from, start, length);
      for (int i = 1; i <= count; i++) {
        offsets.setInt((long) at + i, start + i * leaf.width());
      }
    }
    if (leaf.type().kind() == Kind.VARCHAR
        && !Utf8Validator.areValid(target.bytes(), offsets, at, count)) {
      throw leaf.malformed(
          "has text that is not UTF-8; read_parquet(…, string_as_binary => true) reads its"
              + " bytes");
    }
  }

  private static void varying(Input input, Vector target, int at, int count) {
    MemorySegment in = input.bytes.segment();
    MemorySegment offsets = target.values().segment();
    MemorySegment out = target.bytes().segment();
    long position = input.position;
    long limit = input.end;
    long end = target.values().getInt(at);
    for (int i = 1; i <= count; i++) {
      int length = in.get(JAVA_INT_UNALIGNED, position);
      position += 4;
      if (length < 0 || length > limit - position) {
        throw input.damaged();
      }
      if (end + length + BLOCK > out.byteSize()) {
        out = target.ensureBytes(end + length + BLOCK).segment();
      }
      // A copy of a fixed size, beyond the string's end, spares a branch on its length.
      boolean block = length <= BLOCK && position + BLOCK <= in.byteSize();
      MemorySegment.copy(in, position, out, end, block ? BLOCK : length);
      position += length;
      end += length;
      offsets.set(JAVA_INT_UNALIGNED, ((long) at + i) * 4, (int) end);
    }
    target.ensureBytes(end);
    input.position = position;
  }
}
