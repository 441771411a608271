package dev.isinglass.storage.csv;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.SkippedLines;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/// Reads all of a file once: checks every row, and finds the types, the blocks and their bounds.
final class FirstPass {
  private static final int BLOCK_ROWS = 8 * Batch.CAPACITY;
  private static final int BLOCK_BYTES = 8 << 20;
  private static final List<String> TOTALS = List.of("total", "totals", "total:", "grand total");

  private final TextSource source;
  private final Preamble preamble;
  private final CsvOptions options;
  private final Rows rows;
  private final List<ColumnProfile> columns = new ArrayList<>();
  private final List<CsvFile.Block> blocks = new ArrayList<>();
  private final Heading heading = new Heading();
  private final DoubtfulRows doubtful;
  private final Map<String, String> units = new LinkedHashMap<>();
  private final List<SkippedLines> skipped = new ArrayList<>();
  /// The columns up to the last that has a name; any after it may be trailing separators.
  private int named;
  private int fewestCells;
  private long blockStart;
  private long blockLine;
  private long blockRows;
  private long rowsRead;
  /// The number, from 1, of the first row that is labelled as a total.
  private long firstTotal;
  private long totalLine;
  private long repeats;
  private long firstRepeat;

  private FirstPass(InputStream text, long length, TextSource source, Preamble preamble) {
    this.source = source;
    this.preamble = preamble;
    this.options = preamble.dialect().options();
    this.doubtful = new DoubtfulRows(preamble.dialect(), preamble.valueColumns());
    this.rows = new Rows(text, length, preamble.line(), preamble.dialect());
  }

  static CsvFile describe(StoredFile file, CsvOptions options) {
    try (OpenFile open = file.open()) {
      TextSource source = TextSource.detect(open, options.encoding());
      Preamble preamble;
      try (InputStream text = source.open(open, 0)) {
        boolean tabs = file.name().toLowerCase(Locale.ROOT).matches(".*\\.(tsv|tab)(\\.\\w+)?");
        preamble = Preamble.read(text, options, tabs);
      }
      long length = source.isSeekable() ? open.size() : Long.MAX_VALUE;
      for (; ; preamble = preamble.withPadding()) {
        try (InputStream text = source.open(open, preamble.offset())) {
          FirstPass pass = new FirstPass(text, length, source, preamble);
          if (pass.read(rowsWanted(open, source, preamble))) {
            return pass.finish(file);
          }
        }
      }
    } catch (IOException failure) {
      throw TextSource.failure(failure);
    }
  }

  /// How many rows to read, the header included. A footer takes a pass of its own to find.
  private static long rowsWanted(OpenFile file, TextSource source, Preamble preamble)
      throws IOException {
    CsvOptions options = preamble.dialect().options();
    if (options.skipFooter() == null || options.skipFooter() == 0) {
      return Long.MAX_VALUE;
    }
    try (InputStream text = source.open(file, preamble.offset())) {
      Rows rows = new Rows(text, Long.MAX_VALUE, preamble.line(), preamble.dialect().withPadding());
      long count = rows.nextOf(0) ? 1 : 0;
      for (int width = rows.width(); rows.nextOf(width); ) {
        count++;
      }
      return count - options.skipFooter();
    }
  }

  /// False if the file must be read again with padding.
  private boolean read(long wanted) {
    try {
      boolean more = rows.nextOf(0);
      if (more) {
        addColumns();
      }
      long given = Objects.requireNonNullElse(options.skipAfterHeader(), 0L);
      long above = (preamble.hasHeader() ? 1 : 0) + given;
      long seen = 0;
      for (; more && (seen < above || rows.line() <= preamble.unitsLine()); seen++) {
        addToHeading(seen);
        more = rows.nextOf(columns.size());
      }
      long left = Math.min(options.maxRows(), wanted - seen);
      for (int passed = 0; more && left > 0 && !rows.needsPadding(); ) {
        if (heading.isRepeated(rows, passed)) {
          passed++;
          firstRepeat = repeats++ == 0 ? rows.line() : firstRepeat;
        } else {
          passed = 0;
          addRow();
        }
        left = Math.min(options.maxRows() - rowsRead, wanted - ++seen);
        more = left > 0 && rows.nextOf(columns.size());
      }
      checkForTotal();
      endBlock(rows.offset());
    } catch (MalformedFileException failure) {
      if (!rows.needsPadding()) {
        throw failure;
      }
    }
    return !rows.needsPadding();
  }

  /// @param index of the row, from the header
  private void addToHeading(long index) {
    if (preamble.mayRepeat() && index <= UnitRows.MOST) {
      heading.add(rows);
    }
    if (index == 1 && preamble.hasHeader()) {
      Shapes shapes = new Shapes(options.nulls());
      for (int column = 0; column < columns.size(); column++) {
        String unit = Units.withoutBrackets(rows.cell(column).strip().toString());
        if (shapes.of(unit) == Shapes.Shape.WORD && Units.couldBeUnit(unit)) {
          units.put(columns.get(column).name(), unit);
        }
      }
    }
    if (index > 0 && preamble.unitsLine() > 0) {
      skipped.add(
          new SkippedLines(
              rows.line(),
              rows.line(),
              "This line holds the columns' units; read_csv's option skip_after_header => 0 reads"
                  + " it as data"));
    }
  }

  private void addColumns() {
    List<String> given = options.names();
    if (given.size() > rows.width()) {
      throw new MalformedFileException(
          "it has %d columns, but the option names has %d".formatted(rows.width(), given.size()));
    }
    named = Math.max(given.size(), preamble.hasHeader() ? rows.extent() : 0);
    fewestCells = preamble.hasHeader() ? rows.extent() : rows.width();
    CellReader reader = new CellReader(options);
    for (int index = 0; index < rows.width(); index++) {
      String written = preamble.hasHeader() ? rows.cell(index).strip().toString() : "";
      String name = index < given.size() ? given.get(index) : written;
      name = name.isEmpty() ? "column" + index : name;
      DataType declared = options.types().get(name.toLowerCase(Locale.ROOT));
      columns.add(new ColumnProfile(name, declared, options, reader));
    }
    List<String> names = columns.stream().map(ColumnProfile::name).toList();
    for (String typed : options.types().keySet()) {
      if (names.stream().noneMatch(name -> name.toLowerCase(Locale.ROOT).equals(typed))) {
        throw new MalformedFileException(
            "the option types names a column %s, but its columns are %s".formatted(typed, names));
      }
    }
  }

  private void addRow() {
    int width = Math.max(1, rows.width()); // A blank line that is kept is one empty cell.
    doubtful.check(rows, columns.size());
    if (width != columns.size()) {
      checkWidth(width);
    }
    if (blockRows == 0 || isBlockFull()) {
      startBlock();
    }
    blockRows++;
    rowsRead++;
    if (firstTotal == 0 && isTotal(rows.cell(0).strip())) {
      firstTotal = rowsRead;
      totalLine = rows.line();
    }
    for (int index = 0; index < columns.size(); index++) {
      columns.get(index).add(rows.cell(index), rows.line());
    }
  }

  private static boolean isTotal(CsvCell label) {
    for (int index = 0;
        !label.isEmpty() && label.bytes[label.from] > '9' && index < TOTALS.size();
        index++) {
      if (label.endsAs(label.from, TOTALS.get(index))) {
        return true;
      }
    }
    return false;
  }

  /// Kept, a row of totals doubles every sum; dropped, a row of data might be lost.
  private void checkForTotal() {
    if (firstTotal == rowsRead
        && rowsRead > 2
        && options.skipFooter() == null
        && options.maxRows() == Long.MAX_VALUE
        && columns.stream().anyMatch(ColumnProfile::hasNumbers)) {
      throw new MalformedFileException(
          ("its last row, on line %d, could be data or the total of the others; leave it out with"
                  + " read_csv's option skip_footer => 1, or keep it with skip_footer => 0")
              .formatted(totalLine));
    }
  }

  private void checkWidth(int width) {
    boolean few = width < fewestCells;
    if (few ? !options.nullPadding() : rows.extent() > columns.size()) {
      throw new MalformedFileException(
          "line %d has %d %s, but line %d has %d; mend it, or use read_csv's option %s"
              .formatted(
                  rows.line(),
                  width,
                  width == 1 ? "cell" : "cells",
                  preamble.line(),
                  columns.size(),
                  few
                      ? "null_padding => true for short rows, skip for a title, skip_footer, or comment"
                      : "skip for a title, or delimiter (now '%s'; '\\s+' reads aligned columns)"
                          .formatted(preamble.dialect().delimiter().replace("\t", "\\t"))));
    }
  }

  /// Where a block can be reached only by reading up to it, blocks grow, so that they are few.
  private boolean isBlockFull() {
    long bytes = rows.offset() - blockStart;
    return (blockRows >= BLOCK_ROWS || bytes >= BLOCK_BYTES)
        && (source.isSeekable() || bytes >= blockStart / 8);
  }

  private void startBlock() {
    long start = rows.start();
    if (start >= 0) {
      endBlock(start);
      blockStart = start;
      blockLine = rows.line();
    } else if (blockRows == 0) {
      throw new MalformedFileException("the row at line " + rows.line() + " has too many lines");
    }
  }

  private void endBlock(long end) {
    if (blockRows > 0) {
      long base = preamble.offset();
      blocks.add(new CsvFile.Block(base + blockStart, base + end, blockLine, blockRows));
      columns.forEach(ColumnProfile::endBlock);
      blockRows = 0;
    }
  }

  private String doubtAboutHeader() {
    return "Line %d could be a header or data, and was read as %s; read_csv's option header => %s says that it is not"
        .formatted(
            preamble.line(), preamble.hasHeader() ? "a header" : "data", !preamble.hasHeader());
  }

  private CsvFile finish(StoredFile file) {
    int width = columns.size();
    while (columns.size() > Math.max(named, 1) && !columns.getLast().hasText()) {
      columns.removeLast();
    }
    if (preamble.titleLine() > 0) {
      skipped.addFirst(
          new SkippedLines(
              preamble.titleLine(),
              preamble.line() - 1,
              "This is a title above the table; read_csv's option skip says where the table starts"));
    }
    rows.emptyRows().ifPresent(skipped::add);
    if (repeats > 0) {
      skipped.add(
          new SkippedLines(
              firstRepeat,
              firstRepeat,
              "The header comes again here, as where files were joined; lines left out for that: "
                  + repeats));
    }
    Conventions conventions = new Conventions(columns, preamble.dialect());
    return new CsvFile(
        file,
        source,
        preamble.dialect(),
        width,
        repeats == 0 ? new Heading() : heading,
        skipped,
        units,
        preamble.isHeaderCertain() ? "" : doubtAboutHeader(),
        blocks,
        columns.stream().map(column -> column.finish(conventions.choose(column))).toList());
  }
}
