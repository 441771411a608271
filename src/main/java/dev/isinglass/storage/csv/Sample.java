package dev.isinglass.storage.csv;

import dev.isinglass.storage.csv.FirstRow.Verdict;
import dev.isinglass.storage.csv.Shapes.Shape;
import dev.isinglass.storage.file.MalformedFileException;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The first rows of a file as one delimiter cuts them, and where a table starts among them.
///
/// It only chooses the layout. The whole file is then held to that, and decides the types.
final class Sample {
  private static final int MOST_ROWS = 200;
  private static final int MOST_TITLE_ROWS = 30;
  private static final int ROWS_COMPARED = 20;

  private final List<Row> rows = new ArrayList<>();
  private final Shapes shapes;
  private final Dialect dialect;
  private final int width;
  private final int extent;
  private final int first;

  /// @param cells up to the last that is not blank
  private record Row(long line, int width, List<String> cells, boolean afterBlank) {
    int extent() {
      return cells.size();
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    boolean isRemark() {
      return extent() == 1 || cells.getFirst().startsWith("#");
    }
  }

  /// @param text whole lines from `firstLine` on
  Sample(byte[] text, long firstLine, Dialect dialect) {
    this.dialect = dialect;
    this.shapes = new Shapes(dialect.options().nulls());
    if (cut(text, firstLine, dialect)) {
      rows.clear();
      cut(text, firstLine, dialect.withPadding());
    }
    this.width = commonWidth();
    this.extent =
        rows.stream().filter(row -> row.width == width).mapToInt(Row::extent).max().orElse(0);
    CsvOptions options = dialect.options();
    this.first =
        options.skip() == null && !Objects.equals(options.header(), false) ? firstRowOfTable() : 0;
  }

  Dialect dialect() {
    return dialect;
  }

  /// How many rows agree on a width of two or more; 0 if this does not look like a table at all.
  long score() {
    if (rows.isEmpty() || rows.get(first).width == 1) {
      return 0;
    }
    int columns = rows.get(first).width;
    long agreeing =
        rows.stream().skip(first).filter(row -> row.width == columns || fits(row)).count();
    return first == 0 || agreeing * 2 > rows.size() - first ? agreeing : 0;
  }

  /// Whether this is one named column of numbers such as 1,5, cut at their commas.
  boolean splitsDecimalCommas() {
    NumberParser numbers = new NumberParser();
    return width > 1
        && rows.getFirst().width == 1
        && rows.stream()
            .skip(1)
            .map(row -> CsvCell.of(String.join(",", row.cells)))
            .allMatch(
                cell ->
                    dialect.options().nulls().isMissingValue(cell)
                        || numbers.parse(cell, Notation.DECIMAL_COMMA));
  }

  /// The line of the header, or else of the first row; 0 if there are only blank ones.
  long firstLine() {
    return rows.isEmpty() ? 0 : rows.get(first).line;
  }

  /// 0 if no row is passed over.
  long firstLineOfTitles() {
    return first == 0 ? 0 : rows.getFirst().line;
  }

  boolean hasHeader() {
    Boolean given = dialect.options().header();
    return given == null ? rows.isEmpty() || verdict(first) != Verdict.DATA : given;
  }

  boolean isHeaderCertain() {
    return rows.isEmpty() || dialect.options().header() != null || judge(first).certain();
  }

  /// The columns whose rows hold values and no words, apart from rows that may be units or
  /// comments.
  BitSet valueColumns() {
    boolean hasHeader = hasHeader();
    List<List<String>> known =
        rows.stream()
            .skip(first + (hasHeader ? 1L : 0L))
            .map(Row::cells)
            .filter(cells -> !cells.getFirst().startsWith("#"))
            .dropWhile(cells -> UnitRows.holdsUnits(cells, shapes))
            .filter(cells -> !hasHeader || !cells.equals(rows.get(first).cells))
            .toList();
    BitSet columns = new BitSet();
    for (int column = 0; column < extent; column++) {
      EnumSet<Shape> found = shapes.ofColumn(known, column);
      columns.set(column, !found.isEmpty() && !found.contains(Shape.WORD));
    }
    return columns;
  }

  /// Whether the header has words above values, so that no row of data can equal it.
  boolean hasClearHeader() {
    return !rows.isEmpty() && hasHeader() && verdict(first) == Verdict.HEADER;
  }

  /// The line of the last row of units under the header; 0 if there is none, or the user has said.
  ///
  /// @throws MalformedFileException if a row could be units or data
  long lastLineOfUnits() {
    if (rows.isEmpty() || !hasHeader() || dialect.options().skipAfterHeader() != null) {
      return 0;
    }
    List<Row> below = under(first).filter(this::fits).toList();
    UnitRows units = UnitRows.find(cells(below), shapes);
    if (!units.certain()) {
      // What may be a comment is refused as one, with the option that helps.
      if (dialect.options().allText() || below.getFirst().cells.getFirst().startsWith("#")) {
        return 0;
      }
      throw new MalformedFileException(
          ("line %d has words above numbers or dates, and could be data or their units; leave it"
                  + " out with read_csv's option skip_after_header => 1, or keep it with"
                  + " skip_after_header => 0")
              .formatted(below.getFirst().line));
    }
    // A ragged row among them must fail, not vanish with them.
    return units.count() > 0 && rows.get(first + units.count()).equals(below.get(units.count() - 1))
        ? below.get(units.count() - 1).line
        : 0;
  }

  /// Returns whether it takes padding to do this right.
  private boolean cut(byte[] text, long firstLine, Dialect way) {
    Rows cursor = new Rows(new ByteArrayInputStream(text), text.length, firstLine, way);
    try {
      for (boolean afterBlank = false; rows.size() < MOST_ROWS && cursor.next(); ) {
        List<String> cells =
            IntStream.range(0, cursor.extent())
                .mapToObj(column -> cursor.cell(column).strip().toString())
                .toList();
        if (!cells.isEmpty()) {
          rows.add(new Row(cursor.line(), cursor.width(), cells, afterBlank));
        }
        afterBlank = cells.isEmpty();
      }
    } catch (MalformedFileException _) {
      // A wrong delimiter, or a sample that ends in quotes. Real damage stops the full read too.
    }
    return cursor.needsPadding();
  }

  /// The most frequent above 1; of equals, the last to get there.
  private int commonWidth() {
    Map<Integer, Integer> counts = new HashMap<>();
    int common = 1;
    int best = 0;
    for (Row row : rows) {
      int count = row.width > 1 ? counts.merge(row.width, 1, Integer::sum) : -1;
      if (count >= best) {
        best = count;
        common = row.width;
      }
    }
    return common;
  }

  /// Trailing separators aside, whether a row is as wide as most.
  private boolean fits(Row row) {
    return row.extent() <= width && row.width >= extent && (row.width > 1 || width == 1);
  }

  /// Rows are passed over only for a header, so that short rows of data fail rather than vanish.
  private int firstRowOfTable() {
    int start = 0;
    for (int index = 1; index < Math.min(rows.size(), MOST_ROWS / 2); index++) {
      Row row = rows.get(index);
      boolean found = fits(rows.get(start));
      if (found && index - start > MOST_TITLE_ROWS) {
        break;
      }
      if (fits(row) && (found ? supersedes(index, start) : follows(index))) {
        start = index;
      } else if (!found && fits(row) && !row.isRemark()) {
        break;
      }
    }
    return start;
  }

  /// Whether a row starts the table, given that those above it are not as wide as the table.
  private boolean follows(int index) {
    Verdict verdict = verdict(index);
    boolean remarks = rows.subList(0, index).stream().allMatch(Row::isRemark);
    boolean apart = rows.get(index).afterBlank;
    return switch (verdict) {
      case HEADER -> true;
      case UNCLEAR -> remarks || apart;
      case DATA ->
          remarks
              && (apart || rows.getFirst().cells.getFirst().startsWith("#"))
              && verdict(0) != Verdict.DATA
              && (dialect.isAligned() || rows.getFirst().cells.getFirst().contains(" "));
    };
  }

  /// Whether the rows from `start` are titles, though as wide as the table: spreadsheets pad them.
  private boolean supersedes(int index, int start) {
    Row row = rows.get(index);
    List<Row> above = rows.subList(start, index);
    Verdict verdict = verdict(index);
    if (verdict == Verdict.DATA || row.filled() < extent - 1 || row.extent() < extent) {
      return false;
    }
    Row last = above.getLast();
    if (!row.afterBlank
        && last.filled() >= row.filled()
        && UnitRows.holdsUnits(row.cells, shapes)) {
      return false;
    }
    // One line of prose, which may have as many separators as the table by chance.
    boolean prose = above.size() == 1 && above.getFirst().cells.getFirst().contains(" ");
    if (extent == 1) {
      return prose && row.afterBlank && verdict == Verdict.HEADER;
    }
    if (above.stream().allMatch(title -> title.extent() == 1)) {
      return true;
    }
    boolean narrower =
        above.stream().allMatch(title -> title.extent() < extent || title.isRemark());
    boolean words =
        row.cells.stream().allMatch(cell -> shapes.of(cell) == Shape.WORD || cell.isEmpty());
    return verdict == Verdict.HEADER
        && words
        && ((row.afterBlank && (narrower || prose))
            || (narrower && row.filled() == extent && isUnderGroupNames(index))
            || above.stream().allMatch(title -> title.isRemark() || title.filled() * 2 <= extent));
  }

  /// Whether a row names columns of values for which the row above has words too. Words in the
  /// columns after those may be remarks that nobody gave a name.
  private boolean isUnderGroupNames(int index) {
    List<String> cells = rows.get(index).cells;
    List<String> covered = cells.subList(0, Math.min(cells.size(), rows.get(index - 1).extent()));
    List<List<String>> below = cells(under(index).limit(ROWS_COMPARED).toList());
    return !UnitRows.holdsUnits(cells, shapes) && !shapes.labels(covered, below).isEmpty();
  }

  private Verdict verdict(int index) {
    return judge(index).verdict();
  }

  private FirstRow judge(int index) {
    List<String> cells = rows.get(index).cells;
    List<List<String>> below = cells(under(index).limit(ROWS_COMPARED).toList());
    if (cells.stream().noneMatch(shapes::isValue)) {
      UnitRows units = UnitRows.find(below, shapes);
      below = below.subList(units.certain() ? units.count() : 0, below.size());
    }
    return FirstRow.judge(cells, rows.get(index).width, below, shapes);
  }

  /// The rows after one. If it may be a header, they end where it comes again.
  private Stream<Row> under(int index) {
    List<String> cells = rows.get(index).cells;
    boolean words = cells.stream().noneMatch(shapes::isValue);
    Predicate<Row> again = row -> words && row.cells.equals(cells);
    return rows.stream().skip(index + 1L).dropWhile(again).takeWhile(again.negate());
  }

  private static List<List<String>> cells(List<Row> rows) {
    return rows.stream().map(Row::cells).toList();
  }
}
