package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.function.VectorKernel;

/// The text functions that work on bytes in place.
public final class TextKernels {
  private static final long LOW_BITS = Utf8.HIGH_BITS >>> 7;

  private TextKernels() {}

  /// Writes the next row of `out`, whose earlier rows are all written.
  public static void set(Vector out, int row, Buffer source, int start, int end) {
    int at = out.values().getInt(row);
    Bytes.copy(source, start, out.ensureBytes((long) at + end - start), at, end - start);
    out.values().setInt(row + 1L, at + end - start);
  }

  static boolean byteLength(Vector[] args, Vector out, int size) {
    Vector in = args[0];
    for (int row = 0; row < size; row++) {
      out.values().setInt(row, in.end(row) - in.start(row));
    }
    return true;
  }

  static boolean characterLength(Vector[] args, Vector out, int size) {
    Vector in = args[0];
    for (int row = 0; row < size; row++) {
      out.values().setInt(row, Utf8.length(in.text(), in.start(row), in.end(row)));
    }
    return true;
  }

  public static boolean concatenate(Vector[] args, Vector out, int size) {
    int at = 0;
    for (int row = 0; row < size; row++) {
      for (Vector arg : args) {
        int start = arg.start(row);
        int length = arg.end(row) - start;
        Bytes.copy(arg.text(), start, out.ensureBytes((long) at + length), at, length);
        at += length;
      }
      out.values().setInt(row + 1L, at);
    }
    return true;
  }

  /// Gives up on a negative length.
  static boolean substring(Vector[] args, Vector out, int size) {
    Vector in = args[0];
    for (int row = 0; row < size; row++) {
      long from = args[1].values().getLong(row);
      long length = args.length > 2 ? args[2].values().getLong(row) : 0;
      if (length < 0) {
        return false;
      }
      int start = after(in, in.start(row), in.end(row), Math.max(from, 1) - 1);
      int end =
          args.length > 2
              ? after(in, start, in.end(row), visibleLength(from, length))
              : in.end(row);
      set(out, row, in.text(), start, end);
    }
    return true;
  }

  /// What is left of a substring's length after the positions before the first.
  static long visibleLength(long from, long length) {
    return from >= 1 ? length : Math.max(from + length, 1) - 1;
  }

  /// `left` and `right`, which cut at the same place for `n` and `-n`.
  static VectorKernel side(boolean left) {
    return (args, out, size) -> {
      Vector in = args[0];
      for (int row = 0; row < size; row++) {
        int start = in.start(row);
        int end = in.end(row);
        long count = Math.max(args[1].values().getLong(row), -Long.MAX_VALUE);
        int cut =
            left == count >= 0
                ? after(in, start, end, Math.abs(count))
                : Math.max(start, Utf8.skipBack(in.text(), start, end, Math.abs(count)));
        set(out, row, in.text(), left ? start : cut, left ? cut : end);
      }
      return true;
    };
  }

  static VectorKernel trimSpaces(boolean leading, boolean trailing) {
    return (args, out, size) -> {
      Vector in = args[0];
      Buffer text = in.text();
      for (int row = 0; row < size; row++) {
        int start = in.start(row);
        int end = in.end(row);
        while (leading && start < end && text.getByte(start) == ' ') {
          start++;
        }
        while (trailing && start < end && text.getByte(end - 1) == ' ') {
          end--;
        }
        set(out, row, text, start, end);
      }
      return true;
    };
  }

  /// Changes ASCII a word at a time, and other characters one by one.
  static VectorKernel changeCase(boolean upper) {
    long fromFirst = LOW_BITS * (0x80 - (upper ? 'a' : 'A'));
    long pastLast = LOW_BITS * (0x7F - (upper ? 'z' : 'Z'));
    return (args, out, size) -> {
      Vector in = args[0];
      Buffer text = in.text();
      int at = 0;
      for (int row = 0; row < size; row++) {
        int end = in.end(row);
        for (int from = in.start(row); from < end; ) {
          long word = Bytes.head(text, from, end - from);
          long letters = (word + fromFirst) & ~(word + pastLast) & Utf8.HIGH_BITS;
          Buffer bytes = out.ensureBytes(at + 16L);
          bytes.setLongAt(at, word ^ letters >>> 2);
          int ascii = Long.numberOfTrailingZeros(word & Utf8.HIGH_BITS) >>> 3;
          at += Math.min(ascii, end - from);
          from += Math.min(ascii, end - from);
          if (ascii < 8) {
            int after = Utf8.skip(text, from, end, 1);
            int code = Utf8.decode(text, from, after);
            int changed = upper ? Character.toUpperCase(code) : Character.toLowerCase(code);
            at = Utf8.encode(changed, bytes, at);
            from = after;
          }
        }
        out.values().setInt(row + 1L, at);
      }
      return true;
    };
  }

  /// The offset after `count` characters (bytes, in a binary string), or the end.
  private static int after(Vector in, int start, int end, long count) {
    if (count >= end - start) {
      return end;
    }
    int at =
        in.type().kind() == Kind.VARCHAR
            ? Utf8.skip(in.text(), start, end, count)
            : start + (int) count;
    return at < 0 ? end : at;
  }
}
