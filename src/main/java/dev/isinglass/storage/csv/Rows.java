package dev.isinglass.storage.csv;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.SkippedLines;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;

/// A cursor over the rows of some text, as FastCSV cuts them.
final class Rows {
  static final int MOST_COLUMNS = 16_384;
  private static final int LONGEST_ROW = 16 << 20;
  private static final char NO_QUOTE = '\uFFFE';
  private static final String QUOTE_OPTIONS =
      "; if quotes are plain text use read_csv's option quote => '', and if they are escaped with"
          + " backslashes, escape => '\\'";

  private final Dialect dialect;
  private final long linesBefore;
  private final ByteReader text;
  private final Iterator<Rows> records;
  private final CsvCell cell = new CsvCell();
  private byte[] bytes = new byte[1024];
  private int[] ends = new int[17];
  private boolean[] quoted = new boolean[16];
  private int width;
  private long line;
  private boolean ended;
  private boolean needsPadding;
  private long emptyRows;
  private long firstEmptyRow;

  /// @param length the most bytes to take from `in`
  Rows(InputStream in, long length, long firstLine, Dialect dialect) {
    CsvOptions options = dialect.options();
    this.dialect = dialect;
    this.linesBefore = firstLine - 1;
    this.text = new ByteReader(in, length, firstLine, options);
    byte[] delimiter = dialect.separator().getBytes(StandardCharsets.UTF_8);
    var builder =
        CsvReader.builder()
            .fieldSeparator(new String(delimiter, StandardCharsets.ISO_8859_1))
            .quoteCharacter(options.quote().isEmpty() ? NO_QUOTE : options.quote().charAt(0))
            .trimWhitespacesAroundQuotes(dialect.padded())
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(LONGEST_ROW);
    if (!options.comment().isEmpty()) {
      builder.commentStrategy(CommentStrategy.SKIP).commentCharacter(options.comment().charAt(0));
    }
    this.records =
        builder
            .build(new Handler(), dialect.isAligned() ? new AlignedReader(text, options) : text)
            .iterator();
  }

  /// Moves to the next row, blank or not.
  boolean next() {
    try {
      if (ended || !records.hasNext()) {
        return false;
      }
      records.next();
      return !ended;
    } catch (UncheckedIOException failure) {
      throw TextSource.failure(Objects.requireNonNull(failure.getCause()));
    } catch (CsvParseException failure) {
      throw explain(failure);
    }
  }

  /// Moves to the next row that counts as one of a table of so many columns.
  boolean nextOf(int columns) {
    while (next()) {
      // A lone "" is how writers tell one missing value from a blank line.
      boolean lone = columns == 1 && width == 1 && quoted[0];
      if (!isBlank() || lone) {
        return true;
      }
      if (width > 1 || columns == 1) {
        if (dialect.options().keepBlankRows()) {
          return true;
        }
        firstEmptyRow = emptyRows++ == 0 ? line : firstEmptyRow;
      }
    }
    return false;
  }

  /// The rows that [#nextOf] has passed over, though they are how some programs write all NULLs.
  Optional<SkippedLines> emptyRows() {
    if (emptyRows == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new SkippedLines(
            firstEmptyRow,
            firstEmptyRow,
            "This row is empty; read_csv's option keep_blank_rows => true reads it as NULLs. Rows"
                + " left out for that: "
                + emptyRows));
  }

  long line() {
    return line;
  }

  /// Where this row starts in the text, or -1 if it has too many lines to tell.
  long start() {
    return text.startOf(line);
  }

  /// At least where this row ends.
  long offset() {
    return text.offset();
  }

  /// The bytes that have been taken from the stream.
  long taken() {
    return text.taken();
  }

  int width() {
    return width;
  }

  /// The number of cells up to the last that is not blank.
  int extent() {
    int extent = width;
    while (extent > 0 && cell(extent - 1).strip().isEmpty()) {
      extent--;
    }
    return extent;
  }

  /// Valid until the next call. A cell past the end of the row is empty.
  CsvCell cell(int column) {
    boolean present = column < width;
    cell.bytes = bytes;
    cell.from = present ? ends[column] : 0;
    cell.to = present ? ends[column + 1] : 0;
    cell.quoted = present && quoted[column];
    return cell.quoted || !dialect.options().trim() ? cell : cell.strip();
  }

  /// Whether a quoted cell of this row holds a line break.
  boolean spansLines() {
    for (int column = 0; column < width; column++) {
      for (int at = ends[column], end = quoted[column] ? ends[column + 1] : 0; at < end; at++) {
        if (bytes[at] == '\n') {
          return true;
        }
      }
    }
    return false;
  }

  /// Whether the text has shown that it must be read again [with padding][Dialect#withPadding].
  boolean needsPadding() {
    return needsPadding && !dialect.padded() && dialect.options().trim();
  }

  private boolean isBlank() {
    return cell(0).strip().isEmpty() && extent() == 0;
  }

  private RuntimeException explain(CsvParseException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof MalformedFileException || cause instanceof IsinglassException) {
        return (RuntimeException) cause;
      }
      if (cause instanceof OutOfMemoryError exhausted) {
        throw exhausted;
      }
      if (String.valueOf(cause.getMessage()).contains("maximum buffer size")) {
        return tooLong();
      }
    }
    needsPadding = true;
    return new MalformedFileException(
        "line " + line + " has a quote that is not closed at the end of its cell" + QUOTE_OPTIONS,
        failure);
  }

  private MalformedFileException tooLong() {
    return new MalformedFileException(
        "the row at line %d has over %d MiB or %d cells; a quote may never be closed"
            .formatted(line, LONGEST_ROW >> 20, MOST_COLUMNS));
  }

  private void add(char[] source, int offset, int length, boolean inQuotes) {
    if (length > 0 && source[offset + length - 1] == ByteReader.END) {
      if (inQuotes) {
        throw new MalformedFileException(
            "line " + line + " opens a quote that is never closed" + QUOTE_OPTIONS);
      }
      ended = true;
      return;
    }
    int start = ends[width];
    if (width == quoted.length || length > bytes.length - start) {
      grow(start + length);
    }
    byte[] target = bytes;
    for (int i = 0; i < length; i++) {
      target[start + i] = (byte) source[offset + i];
    }
    quoted[width++] = inQuotes;
    ends[width] = start + length;
    if (!inQuotes && length > 1 && source[offset] <= ' ') {
      CsvCell added = cell(width - 1);
      needsPadding |=
          !added.isEmpty() && dialect.options().quote().indexOf(added.bytes[added.from]) == 0;
    }
  }

  private void grow(int needed) {
    if (needed > LONGEST_ROW || width == MOST_COLUMNS) {
      throw tooLong();
    }
    if (width == quoted.length) {
      quoted = Arrays.copyOf(quoted, width * 2);
      ends = Arrays.copyOf(ends, width * 2 + 1);
    }
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length * 2));
    }
  }

  private final class Handler extends CsvCallbackHandler<Rows> {
    private RecordType type = RecordType.DATA;

    @Override
    protected void beginRecord(long startingLine) {
      line = linesBefore + startingLine;
      width = 0;
      type = RecordType.DATA;
    }

    @Override
    protected void addField(char[] source, int offset, int length, boolean inQuotes) {
      add(source, offset, length, inQuotes);
    }

    @Override
    protected void setComment(char[] source, int offset, int length) {
      type = RecordType.COMMENT;
    }

    @Override
    protected void setEmpty() {
      type = RecordType.EMPTY;
    }

    @Override
    protected RecordType getRecordType() {
      return type;
    }

    @Override
    protected int getFieldCount() {
      return width;
    }

    @Override
    protected Rows buildRecord() {
      return Rows.this;
    }
  }
}
