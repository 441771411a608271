package dev.isinglass.storage.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// Cuts the rows that programs write where they lie, eight bytes at a time: several times faster
/// than a parser that copies each byte to a char and back. A tidy row is one line with its line
/// break, and has quotes only around whole cells, or doubled within them.
final class TidyRows {
  /// The bytes after the text that [#cut] reads, of which the first must be 0.
  static final int PADDING = 16;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = LOW_BITS << 7;
  private static final int NONE = 0x100;

  private final int delimiter;
  private final int quote;
  private final int comment;
  private final long delimiters;
  private final long quotes;

  private TidyRows(Dialect dialect) {
    CsvOptions options = dialect.options();
    delimiter = dialect.delimiter().charAt(0);
    quote = options.quote().isEmpty() ? NONE : options.quote().charAt(0);
    comment = options.comment().isEmpty() ? NONE : options.comment().charAt(0);
    delimiters = LOW_BITS * delimiter;
    quotes = LOW_BITS * (quote & 0xFF);
  }

  /// Null for a dialect that has no tidy rows.
  static @Nullable TidyRows of(Dialect dialect) {
    CsvOptions options = dialect.options();
    String marks = dialect.delimiter() + options.quote() + options.comment();
    boolean simple =
        dialect.delimiter().length() == 1
            && !dialect.padded()
            && (options.escape().isEmpty() || options.escape().equals(options.quote()))
            && StandardCharsets.US_ASCII.newEncoder().canEncode(marks)
            && marks.chars().allMatch(mark -> mark > '\r' || mark == '\t');
    return simple ? new TidyRows(dialect) : null;
  }

  /// Cuts the row that starts at `from`, and returns where the next one starts. Returns -1, with
  /// the bytes unchanged, unless the row is tidy and ends before the padding.
  int cut(byte[] bytes, int from, Cells cells) {
    cells.bytes = bytes;
    cells.width = 0;
    if (bytes[from] == comment || bytes[from] == '\n' || bytes[from] == '\r') {
      return bytes[from] == comment ? -1 : afterLineBreak(bytes, from);
    }
    boolean doubled = false;
    int at = from;
    do {
      int start = at;
      if (bytes[at] == quote) {
        at = nextMark(bytes, at + 1, quotes);
        for (; bytes[at] == quote && bytes[at + 1] == quote; doubled = true) {
          at = nextMark(bytes, at + 2, quotes);
        }
        if (bytes[at] != quote) {
          return -1;
        }
        cells.add(start + 1, at++, true);
      } else {
        at = nextMark(bytes, at, delimiters);
        cells.add(start, at, false);
      }
    } while (bytes[at++] == delimiter && cells.width < Rows.MOST_COLUMNS);
    int next = afterLineBreak(bytes, at - 1);
    if (doubled && next >= 0) {
      undouble(cells);
    }
    return next;
  }

  /// The next quote, line break or other low control character, or byte of `sought`.
  private int nextMark(byte[] bytes, int from, long sought) {
    int at = from;
    while (true) {
      long word = (long) WORDS.get(bytes, at);
      // Only the lowest of these bits is sure, since a borrow may set those above it.
      long marks =
          ((word ^ sought) - LOW_BITS | (word ^ quotes) - LOW_BITS | word - LOW_BITS * ('\r' + 1))
              & ~word
              & HIGH_BITS;
      if (marks == 0) {
        at += 8;
        continue;
      }
      at += Long.numberOfTrailingZeros(marks) >>> 3;
      if (bytes[at] != '\t' || (byte) sought == '\t') {
        return at;
      }
      at++;
    }
  }

  private static int afterLineBreak(byte[] bytes, int at) {
    int feed = bytes[at] == '\r' ? at + 1 : at;
    return bytes[feed] == '\n' ? feed + 1 : -1;
  }

  private void undouble(Cells cells) {
    byte[] bytes = cells.bytes;
    for (int column = 0; column < cells.width; column++) {
      if (cells.quoted[column]) {
        int kept = cells.starts[column];
        for (int at = kept; at < cells.ends[column]; at += bytes[kept++] == quote ? 2 : 1) {
          bytes[kept] = bytes[at];
        }
        cells.ends[column] = kept;
      }
    }
  }
}
