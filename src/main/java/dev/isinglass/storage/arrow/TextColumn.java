package dev.isinglass.storage.arrow;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.Kind;
import dev.isinglass.storage.arrow.ArrowField.Storage;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.Utf8Validator;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/// Strings and binary values.
final class TextColumn extends Column {
  private static final int BATCH_BYTES = 8 << 20;
  private static final int LONGEST_INLINE = 12;

  private final Buffer stored;

  TextColumn(ArrowField field, BatchLayout.Node node, Context context) {
    super(field, node, context);
    this.stored = context.memory().buffer();
  }

  @Override
  int affordableRows(long from, int count) {
    return switch (field.storage()) {
      case BYTES -> rowsWithin(from, count, BATCH_BYTES, stored);
      case VIEW -> {
        readStored(from, count);
        int rows = 1;
        for (long bytes = 0; rows < count && bytes < BATCH_BYTES; rows++) {
          bytes += stored.getInt(4L * rows);
        }
        yield rows;
      }
      default -> Math.clamp(BATCH_BYTES / Math.max(field.width(), 1), 1, count);
    };
  }

  @Override
  void decode(long from, int count) {
    if (field.storage() == Storage.BYTES) {
      decodeOffsets(from, count);
    } else {
      readStored(from, count);
      start(from, count);
      int end = 0;
      for (int row = 0; row < count; row++) {
        end += out.isNull(row) ? 0 : copy(row, end);
        out.values().setInt(row + 1L, end);
      }
    }
    if (field.type().kind() == Kind.VARCHAR
        && !Utf8Validator.isAscii(out.bytes(), 0, out.end(count - 1))) {
      for (int row = 0; row < count; row++) {
        if (!out.isNull(row) && !Utf8Validator.isValid(out.bytes(), out.start(row), out.end(row))) {
          throw new MalformedFileException(
              "column " + field.name() + " has text that is not UTF-8");
        }
      }
    }
  }

  private void readStored(long from, long count) {
    region(1).read(from * field.width(), count * field.width(), stored);
  }

  private void decodeOffsets(long from, int count) {
    readStored(from, count + 1L);
    start(from, count);
    long first = integer(stored, 0, field.width());
    long previous = first;
    for (int row = 1; row <= count; row++) {
      long offset = integer(stored, row, field.width());
      if (first < 0 || offset < previous || offset - first > Integer.MAX_VALUE) {
        throw new MalformedFileException("column " + field.name() + " has damaged offsets");
      }
      out.values().setInt(row, (int) (offset - first));
      previous = offset;
    }
    region(2).read(first, previous - first, out.bytes());
  }

  /// Copies a row's bytes to an offset in the output, and returns their number.
  private int copy(int row, long to) {
    Buffer source = stored;
    long start = (long) row * field.width();
    int length = field.width();
    if (field.storage() == Storage.UUID) {
      long high = Long.reverseBytes(stored.getLongAt(start));
      long low = Long.reverseBytes(stored.getLongAt(start + 8));
      byte[] text = new UUID(high, low).toString().getBytes(StandardCharsets.US_ASCII);
      out.ensureBytes(to + text.length).copyFrom(text, 0, to, text.length);
      return text.length;
    }
    if (field.storage() == Storage.VIEW) {
      length = stored.getIntAt(start);
      if (length >= 0 && length <= LONGEST_INLINE) {
        start += 4;
      } else {
        int buffer = stored.getIntAt(start + 8);
        start = stored.getIntAt(start + 12);
        source = region(buffer < 0 ? -1 : buffer + 2).whole(start, length);
      }
    }
    Bytes.copy(source, start, out.ensureBytes(to + length), to, length);
    return length;
  }
}
