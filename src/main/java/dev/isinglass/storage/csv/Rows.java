package dev.isinglass.storage.csv;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.SkippedLines;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A cursor over the rows of some text, as FastCSV cuts them. That takes over from [TidyRows] at
/// the first row that is not tidy.
final class Rows {
  static final int MOST_COLUMNS = 16_384;
  private static final int LONGEST_ROW = 16 << 20;
  private static final char NO_QUOTE = '\uFFFE';
  private static final String QUOTE_OPTIONS =
      "; if quotes are plain text use read_csv's option quote => '', and if they are escaped with"
          + " backslashes, escape => '\\'";

  private final Dialect dialect;
  private final ByteReader text;
  private final @Nullable TidyRows tidy;
  private final CsvCell cell = new CsvCell();
  private final Cells cells = new Cells();
  private @Nullable Iterator<Rows> records;
  private long linesBefore;
  private long line;
  private boolean ended;
  private boolean needsPadding;
  private long emptyRows;
  private long firstEmptyRow;

  /// @param length the most bytes to take from `in`
  Rows(InputStream in, long length, long firstLine, Dialect dialect) {
    this(in, length, firstLine, dialect, TidyRows.of(dialect));
  }

  /// @param tidy null to leave every row to FastCSV
  Rows(InputStream in, long length, long firstLine, Dialect dialect, @Nullable TidyRows tidy) {
    this.dialect = dialect;
    this.text = new ByteReader(in, length, firstLine, dialect.options());
    this.tidy = tidy;
  }

  /// The rows from the next line on.
  private Iterator<Rows> parseRest() {
    CsvOptions options = dialect.options();
    linesBefore = text.line() - 1;
    cells.bytes = new byte[1024];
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
    return builder
        .build(new Handler(), dialect.isAligned() ? new AlignedReader(text, options) : text)
        .iterator();
  }

  /// Moves to the next row, blank or not.
  boolean next() {
    try {
      if (records == null) {
        if (tidy != null && text.cut(tidy, cells)) {
          line = text.line() - 1;
          return true;
        }
        records = parseRest();
      }
      if (ended || !records.hasNext()) {
        return false;
      }
      records.next();
      return !ended;
    } catch (IOException failure) {
      throw TextSource.failure(failure);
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
      boolean lone = columns == 1 && cells.width == 1 && cells.quoted[0];
      if (!isBlank() || lone) {
        return true;
      }
      if (cells.width > 1 || columns == 1) {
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
    return cells.width;
  }

  /// The number of cells up to the last that is not blank.
  int extent() {
    int extent = cells.width;
    while (extent > 0 && cell(extent - 1).strip().isEmpty()) {
      extent--;
    }
    return extent;
  }

  /// Valid until the next call. A cell past the end of the row is empty.
  CsvCell cell(int column) {
    boolean present = column < cells.width;
    cell.bytes = cells.bytes;
    cell.from = present ? cells.starts[column] : 0;
    cell.to = present ? cells.ends[column] : 0;
    cell.quoted = present && cells.quoted[column];
    return cell.quoted || !dialect.options().trim() ? cell : cell.strip();
  }

  /// Whether a quoted cell of this row holds a line break.
  boolean spansLines() {
    for (int column = 0; column < cells.width; column++) {
      for (int at = cells.starts[column], end = cells.quoted[column] ? cells.ends[column] : 0;
          at < end;
          at++) {
        if (cells.bytes[at] == '\n') {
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
    int start = cells.width == 0 ? 0 : cells.ends[cells.width - 1];
    if (length > LONGEST_ROW - start || cells.width == MOST_COLUMNS) {
      throw tooLong();
    }
    if (start + length > cells.bytes.length) {
      cells.bytes = Arrays.copyOf(cells.bytes, Math.max(start + length, cells.bytes.length * 2));
    }
    byte[] target = cells.bytes;
    for (int i = 0; i < length; i++) {
      target[start + i] = (byte) source[offset + i];
    }
    cells.add(start, start + length, inQuotes);
    if (!inQuotes && length > 1 && source[offset] <= ' ') {
      CsvCell added = cell(cells.width - 1);
      needsPadding |=
          !added.isEmpty() && dialect.options().quote().indexOf(added.bytes[added.from]) == 0;
    }
  }

  private final class Handler extends CsvCallbackHandler<Rows> {
    private RecordType type = RecordType.DATA;

    @Override
    protected void beginRecord(long startingLine) {
      line = linesBefore + startingLine;
      cells.width = 0;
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
      return cells.width;
    }

    @Override
    protected Rows buildRecord() {
      return Rows.this;
    }
  }
}
