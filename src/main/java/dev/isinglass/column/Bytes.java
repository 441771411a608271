package dev.isinglass.column;

/// Short byte strings in buffers, a word at a time. These rely on [Buffer#PADDING].
public final class Bytes {
  private static final int BULK_FROM = 2 * Buffer.PADDING + 1;

  private Bytes() {}

  /// Copies `length` bytes, and may overwrite the padding after them. Most strings take one block,
  /// which spares a branch on the length that could not be predicted.
  public static void copy(Buffer source, long from, Buffer target, long to, int length) {
    if (length >= BULK_FROM
        || from + length + Buffer.PADDING > source.capacity()
        || to + length + Buffer.PADDING > target.capacity()) {
      target.copyFrom(source, from, to, length);
      return;
    }
    target.copyBlock(source, from, to);
    if (length > Buffer.PADDING) {
      target.copyBlock(source, from + Buffer.PADDING, to + Buffer.PADDING);
    }
  }

  public static boolean equal(
      Buffer left, long leftStart, Buffer right, long rightStart, int length) {
    int done = 0;
    for (; done + 8 <= length; done += 8) {
      if (left.getLongAt(leftStart + done) != right.getLongAt(rightStart + done)) {
        return false;
      }
    }
    return head(left, leftStart + done, length - done)
        == head(right, rightStart + done, length - done);
  }

  /// Orders by unsigned bytes; a prefix comes first.
  public static int compare(
      Buffer left, long leftStart, int leftLength, Buffer right, long rightStart, int rightLength) {
    int shared = Math.min(leftLength, rightLength);
    for (int done = 0; done < shared; done += 8) {
      long a = head(left, leftStart + done, shared - done);
      long b = head(right, rightStart + done, shared - done);
      if (a != b) {
        return Long.compareUnsigned(Long.reverseBytes(a), Long.reverseBytes(b));
      }
    }
    return Integer.compare(leftLength, rightLength);
  }

  /// The first 8 of `length` bytes as a little-endian word, with zeros for those that are missing.
  public static long head(Buffer buffer, long start, int length) {
    long word = buffer.getLongAt(start);
    return length >= 8 ? word : word & ~(-1L << (length << 3));
  }
}
