package dev.isinglass.column;

/// Changes the order of the rows within a range of a vector, in place. Threads may each take their
/// own range of one vector. It allocates only when it is made, so no range is left half done.
public final class Reordering {
  private final Buffer values;
  private final Buffer text;

  /// For ranges of up to `rows` rows, whose strings take up to `textBytes`.
  public Reordering(int rows, long textBytes, Memory memory) {
    this.values = memory.buffer((rows + 1L) * Layout.INT128.width());
    this.text = memory.buffer(textBytes);
  }

  /// Puts row `from + order[i]` at `from + i`, for each `i` below `count`.
  ///
  /// @param from a multiple of 64, so that no two ranges share a word of the validity
  public void apply(Vector vector, int from, int[] order, int count) {
    if (vector.layout() == Layout.BYTES && vector.dictionary() == null) {
      moveStrings(vector, from, order, count);
    } else {
      int width = vector.layout().width();
      values.copyFrom(vector.values(), (long) from * width, 0, (long) count * width);
      Copy.gatherFixed(values, width, order, 0, count, vector.values(), from);
    }
    if (vector.mayHaveNulls()) {
      moveBits(vector.validity(), from, order, count);
    }
  }

  /// The range's strings take as many bytes as before, so its first and last offsets stay.
  private void moveStrings(Vector vector, int from, int[] order, int count) {
    Buffer offsets = vector.values();
    Buffer target = vector.bytes();
    values.copyFrom(offsets, 4L * from, 0, 4L * (count + 1));
    int first = values.getInt(0);
    int last = values.getInt(count);
    text.copyFrom(target, first, 0, last - first);
    for (int i = 0, at = first; i < count; i++) {
      int start = values.getInt(order[i]);
      int length = values.getInt(order[i] + 1L) - start;
      if (at + length <= last - Buffer.PADDING) {
        Bytes.copy(text, start - first, target, at, length);
      } else {
        // The fast copy would write on into the next range.
        target.copyFrom(text, start - first, at, length);
      }
      offsets.setInt((long) from + i, at);
      at += length;
    }
  }

  private void moveBits(Buffer bits, int from, int[] order, int count) {
    values.copyFrom(bits, from / 8, 0, 8L * Vector.words(count));
    for (int start = 0; start < count; start += 64) {
      long word = 0;
      for (int i = start; i < Math.min(count, start + 64); i++) {
        word |= (values.getLong(order[i] >>> 6) >>> order[i] & 1) << i;
      }
      bits.setLong((from + start) >>> 6, word);
    }
  }
}
