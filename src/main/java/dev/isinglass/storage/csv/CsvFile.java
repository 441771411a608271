package dev.isinglass.storage.csv;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Schema;
import dev.isinglass.report.Warning;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.SkippedLines;
import dev.isinglass.storage.learned.Summary;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A CSV file after its first pass: how to read it, where its blocks are and what they hold.
///
/// @param width the cells in its header or first row, which may be more than its columns
/// @param repeated empty unless the header comes again among the rows
/// @param units from the row under the header, by column name
/// @param doubtfulHeader a sentence on how the first row was read, or empty if that is clear
record CsvFile(
    StoredFile stored,
    TextSource source,
    Dialect dialect,
    int width,
    Heading repeated,
    List<SkippedLines> skippedLines,
    Map<String, String> units,
    String doubtfulHeader,
    List<Block> parts,
    List<CsvColumn> columns,
    Schema schema)
    implements FileContents {

  /// Whole rows, from one offset in the text up to another.
  record Block(long start, long end, long line, long rows) {}

  CsvFile(
      StoredFile stored,
      TextSource source,
      Dialect dialect,
      int width,
      Heading repeated,
      List<SkippedLines> skippedLines,
      Map<String, String> units,
      String doubtfulHeader,
      List<Block> parts,
      List<CsvColumn> columns) {
    this(
        stored,
        source,
        dialect,
        width,
        repeated,
        skippedLines,
        units,
        doubtfulHeader,
        parts,
        columns,
        new Schema(columns.stream().map(CsvColumn::field).toList()));
  }

  @Override
  public ColumnNotes notes(int column) {
    String unit = units.get(schema.name(column));
    return unit == null ? ColumnNotes.NONE : ColumnNotes.of(Map.of("units", unit));
  }

  @Override
  public int blocks() {
    return parts.size();
  }

  @Override
  public long rows(int block) {
    return parts.get(block).rows();
  }

  @Override
  public Interval interval(int block, int column) {
    return columns.get(column).interval(block);
  }

  @Override
  public Interval textInterval(int block, int column) {
    return columns.get(column).texts().get(block).interval(DataType.VARCHAR);
  }

  @Override
  public List<Warning> warnings() {
    List<Warning> warnings = new ArrayList<>();
    source.guess(dialect.options().encoding()).ifPresent(warnings::add);
    if (!doubtfulHeader.isEmpty()) {
      warnings.add(new Warning(Warning.Code.HEADER_GUESSED, doubtfulHeader));
    }
    return warnings;
  }

  @Override
  public long heapBytes() {
    return 2L * Summary.HEAP_BYTES * (parts.size() + 1) * (columns.size() + 1);
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(source.packing().name());
    out.writeUTF(source.charset().name());
    out.writeInt(source.markLength());
    out.writeUTF(dialect.delimiter());
    out.writeBoolean(dialect.padded());
    out.writeInt(width);
    repeated.write(out);
    out.writeInt(skippedLines.size());
    for (SkippedLines lines : skippedLines) {
      out.writeLong(lines.first());
      out.writeLong(lines.last());
      out.writeUTF(lines.reason());
    }
    out.writeInt(units.size());
    for (Map.Entry<String, String> unit : units.entrySet()) {
      out.writeUTF(unit.getKey());
      out.writeUTF(unit.getValue());
    }
    out.writeUTF(doubtfulHeader);
    out.writeInt(parts.size());
    for (Block block : parts) {
      out.writeLong(block.start());
      out.writeLong(block.end());
      out.writeLong(block.line());
      out.writeLong(block.rows());
    }
    out.writeInt(columns.size());
    for (CsvColumn column : columns) {
      column.write(out);
    }
  }

  static CsvFile read(DataInput in, StoredFile stored, CsvOptions options) throws IOException {
    TextSource source =
        new TextSource(Packing.valueOf(in.readUTF()), Charset.forName(in.readUTF()), in.readInt());
    Dialect dialect = new Dialect(in.readUTF(), in.readBoolean(), options);
    int width = in.readInt();
    Heading repeated = Heading.read(in);
    List<SkippedLines> skipped = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      skipped.add(new SkippedLines(in.readLong(), in.readLong(), in.readUTF()));
    }
    Map<String, String> units = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      units.put(in.readUTF(), in.readUTF());
    }
    String doubtfulHeader = in.readUTF();
    List<Block> parts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      parts.add(new Block(in.readLong(), in.readLong(), in.readLong(), in.readLong()));
    }
    List<CsvColumn> columns = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      columns.add(CsvColumn.read(in, parts.size()));
    }
    return new CsvFile(
        stored, source, dialect, width, repeated, skipped, units, doubtfulHeader, parts, columns);
  }
}
