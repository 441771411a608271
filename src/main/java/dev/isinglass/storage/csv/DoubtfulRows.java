package dev.isinglass.storage.csv;

import dev.isinglass.storage.csv.Shapes.Shape;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Refuses a row that is well formed, but may be a comment or several rows run together. Only the
/// user can tell, and naming the comment or quote character does.
final class DoubtfulRows {
  private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#[A-Z][A-Z/0]*[!?]|#N/A|#{3,}");
  private static final Pattern REMARK = Pattern.compile("(?s)#+\\s.*");

  private final CsvOptions options;
  private final Shapes shapes;
  private final BitSet valueColumns;
  private final Pattern delimiter;
  private final String separator;
  private final boolean isPunctuation;

  /// @param valueColumns those that start with nothing but numbers, dates or truth values
  DoubtfulRows(Dialect dialect, BitSet valueColumns) {
    this.options = dialect.options();
    this.shapes = new Shapes(options.nulls());
    this.valueColumns = valueColumns;
    this.separator = dialect.separator();
    this.delimiter = Pattern.compile(dialect.isAligned() ? "[ \t]+" : Pattern.quote(separator));
    this.isPunctuation = separator.equals(",") || separator.equals(";");
  }

  /// @param width the table's
  /// @throws MalformedFileException if the cursor's row is in doubt
  void check(Rows row, int width) {
    if (!options.commentGiven() && isLikeComment(row, width)) {
      throw new MalformedFileException(
          ("line %d starts with #, and could be a comment or data; leave such lines out with"
                  + " read_csv's option comment => '#', or keep them with comment => ''")
              .formatted(row.line()));
    }
    if (!options.quoteGiven() && width > 1 && row.spansLines() && isLikeSeveralRows(row, width)) {
      throw new MalformedFileException(
          ("line %d opens a quote that takes in lines which look like rows; if quotes are plain"
                  + " text use read_csv's option quote => '', and if that is one cell,"
                  + " quote => '\"'")
              .formatted(row.line()));
    }
  }

  /// `#12`, `#FF0000` and `# of ships` are data where the rest of their row fits the table.
  private boolean isLikeComment(Rows row, int width) {
    CsvCell first = row.cell(0).strip();
    if (first.quoted || first.isEmpty() || first.bytes[first.from] != '#') {
      return false;
    }
    String text = first.toString();
    if (shapes.of(text) == Shape.MISSING
        || (row.width() > 1 && SPREADSHEET_ERROR.matcher(text).matches())) {
      return false;
    }
    List<Shape> found =
        valueColumns.stream().mapToObj(at -> shapes.of(row.cell(at).strip().toString())).toList();
    if (found.contains(Shape.WORD)) {
      return !SPREADSHEET_ERROR.matcher(text).matches();
    }
    return found.stream().allMatch(shape -> shape == Shape.MISSING)
        && (REMARK.matcher(text).matches() || (row.width() == 1 && width > 1));
  }

  /// Whether the row's lines, were its quotes plain text, would be rows of this table.
  private boolean isLikeSeveralRows(Rows row, int width) {
    List<String> cells =
        IntStream.range(0, row.width()).mapToObj(column -> row.cell(column).toString()).toList();
    List<String> lines = String.join(separator, cells).lines().toList();
    if (delimiter.split(lines.getFirst(), width + 1).length != width) {
      return false;
    }
    List<String> rest = lines.stream().skip(1).filter(line -> !line.isBlank()).toList();
    return rest.stream().filter(line -> isLikeRow(line, width)).count() * 2 > rest.size();
  }

  private boolean isLikeRow(String line, int width) {
    String[] cells = delimiter.split(line.replaceFirst("^ +", ""), width + 1);
    if (cells.length != width) {
      return false;
    }
    List<Shape> found =
        valueColumns.stream()
            .filter(column -> column < width)
            .mapToObj(column -> shapes.of(cells[column].strip()))
            .toList();
    // With no values to go by, the second line of an address is told by the space after its comma.
    return found.isEmpty()
        ? !(isPunctuation && line.contains(separator + " "))
        : found.stream().filter(shape -> shape == Shape.WORD).count() * 2 <= found.size();
  }
}
