package dev.isinglass.storage.csv;

import dev.isinglass.storage.file.MalformedFileException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/// Hands UTF-8 to the CSV parser one byte to a char, so that text is never decoded and re-encoded,
/// and remembers where recent lines start.
///
/// It also makes up for two habits of FastCSV. That accepts a quote that is never closed, so a last
/// line of [#END] follows the text, and shows up inside the cell. And it loses a cell that has a
/// lone CR in quotes, so a lone CR becomes LF.
final class ByteReader extends Reader {
  static final char END = '\uFFFF';

  /// Added to an escaped character, to hide it from the parser. Narrowing to a byte removes it.
  private static final int ESCAPED = 0x100;

  private static final int BUFFER = 64 << 10;
  private static final int REMEMBERED_LINES = 1 << 14;

  private final InputStream in;
  private final int escape;
  private final int quote;
  private final byte[] bytes;
  private final long[] lineStarts;
  private long unread;
  private long bufferOffset;
  private int at;
  private int end;
  private long line;
  private int last = '\n';
  private boolean ended;

  /// @param in stays open
  /// @param length the most bytes to take from it
  ByteReader(InputStream in, long length, long firstLine, CsvOptions options) {
    this.in = in;
    this.unread = length;
    this.line = firstLine;
    this.quote = options.quote().isEmpty() ? -1 : options.quote().charAt(0);
    this.escape =
        options.escape().isEmpty() || options.escape().equals(options.quote())
            ? -1
            : options.escape().charAt(0);
    this.bytes = new byte[Math.clamp(length, 2, BUFFER) + TidyRows.PADDING];
    this.lineStarts =
        new long
            [length < REMEMBERED_LINES
                ? Integer.highestOneBit((int) length + 2) * 2
                : REMEMBERED_LINES];
  }

  /// The offset at which a line starts, or -1 if that has been forgotten.
  long startOf(long number) {
    return line - number < lineStarts.length
        ? lineStarts[(int) number & (lineStarts.length - 1)]
        : -1;
  }

  /// The bytes that have been handed on.
  long offset() {
    return bufferOffset + at;
  }

  /// The bytes that have been taken from the stream.
  long taken() {
    return bufferOffset + end;
  }

  /// The number of the line that comes next.
  long line() {
    return line;
  }

  /// Cuts the next row in place, if it is tidy and fits the buffer. Only before the first [#read].
  boolean cut(TidyRows rows, Cells cells) throws IOException {
    int next = rows.cut(bytes, at, cells);
    if (next < 0 && unread > 0) {
      refill();
      next = rows.cut(bytes, at, cells);
    }
    if (next >= 0) {
      at = next;
      lineStarts[(int) ++line & (lineStarts.length - 1)] = bufferOffset + at;
    }
    return next >= 0;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (end - at < 2) {
      refill();
    }
    if (at == end) {
      if (ended) {
        return -1;
      }
      ended = last == '\n';
      target[offset] = ended ? END : '\n';
      last = '\n';
      return 1;
    }
    // One byte is held back, for a CR or an escape to look at.
    int stop = Math.min(unread > 0 ? end - 1 : end, at + length);
    int written = offset;
    int position = at;
    while (position < stop) {
      int value = bytes[position++] & 0xFF;
      if (value <= '\r' || value == escape) {
        int next = position < end ? bytes[position] : 0;
        if (value == escape && (next == quote || next == escape)) {
          value = ESCAPED | bytes[position++];
        } else if (value == '\n' || (value == '\r' && next != '\n')) {
          value = '\n';
          lineStarts[(int) ++line & (lineStarts.length - 1)] = bufferOffset + position;
        } else if (value == 0 && (next == 0 || line == 1)) {
          throw new MalformedFileException(
              "line %d has zero bytes; the file is damaged, or is not text".formatted(line));
        }
      }
      target[written++] = (char) value;
    }
    at = position;
    last = target[written - 1];
    return written - offset;
  }

  private void refill() throws IOException {
    System.arraycopy(bytes, at, bytes, 0, end - at);
    bufferOffset += at;
    end -= at;
    at = 0;
    int wanted = (int) Math.min(unread, bytes.length - TidyRows.PADDING - end);
    int read = in.readNBytes(bytes, end, wanted);
    end += read;
    bytes[end] = 0;
    unread = read < wanted ? 0 : unread - read;
  }

  @Override
  public void close() {}
}
