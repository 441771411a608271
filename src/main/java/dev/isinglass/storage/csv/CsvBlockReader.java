package dev.isinglass.storage.csv;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.HeldFile;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads the blocks that a first pass found, converting only the columns that are asked for.
final class CsvBlockReader implements BlockReader {
  /// A batch ends early once it has passed so much text.
  private static final int BATCH_BYTES = 4 << 20;

  private final Memory memory;
  private final HeldFile held = new HeldFile();
  private final List<Vector> spare = new ArrayList<>();
  private @Nullable CsvFile file;
  private CsvFile.Block block = new CsvFile.Block(0, 0, 0, 0);
  private @Nullable InputStream text;
  /// The offset that `text` has reached, or -1 if it is another file's.
  private long resumesAt = -1;
  private @Nullable Rows rows;
  private @Nullable CellReader cells;
  private int[] columns = new int[0];
  private Notation[] notations = new Notation[0];
  private Vector[] vectors = new Vector[0];
  private Iterator<RowRange> ranges = Collections.emptyIterator();
  private RowRange range = new RowRange(0, 0);
  private long row;

  CsvBlockReader(Memory memory) {
    this.memory = memory.child();
  }

  @Override
  public void open(
      FileContents contents, int index, List<Request> requests, List<RowRange> wanted) {
    CsvFile next = (CsvFile) contents;
    boolean sameText =
        file != null && file.stored().equals(next.stored()) && file.source().equals(next.source());
    resumesAt = !sameText ? -1 : rows == null ? resumesAt : block.start() + rows.taken();
    file = next;
    block = next.parts().get(index);
    rows = null;
    cells = new CellReader(next.dialect().options());
    ranges = wanted.iterator();
    range = new RowRange(0, 0);
    row = 0;
    spare.addAll(List.of(vectors));
    columns = requests.stream().mapToInt(Request::column).toArray();
    notations = new Notation[columns.length];
    vectors = new Vector[columns.length];
    for (int position = 0; position < columns.length; position++) {
      CsvColumn column = next.columns().get(columns[position]);
      boolean asText = requests.get(position).tableType().kind() == Kind.VARCHAR;
      notations[position] = column.notation();
      vectors[position] = vector(asText ? DataType.VARCHAR : column.field().type());
    }
  }

  @Override
  public void readFrom(BlockBytes bytes) {
    held.readFrom(bytes);
  }

  @Override
  public void locate(
      FileContents contents,
      int index,
      List<Request> requests,
      List<RowRange> wanted,
      BlockBytes bytes) {
    if (requests.isEmpty()) {
      return;
    }
    CsvFile csv = (CsvFile) contents;
    CsvFile.Block part = csv.parts().get(index);
    if (csv.source().isSeekable()) {
      bytes.name(csv.stored(), csv.source().markLength() + part.start(), part.end() - part.start());
    } else {
      bytes.name(csv.stored(), 0, csv.stored().size());
    }
  }

  @Override
  public @Nullable Batch next() {
    while (row >= range.to()) {
      if (!ranges.hasNext()) {
        return null;
      }
      range = ranges.next();
    }
    long first = Math.max(row, range.from());
    long end = Math.min(range.to(), first + Batch.CAPACITY);
    if (columns.length == 0) {
      row = end;
      return Batch.of((int) (end - first));
    }
    CsvFile open = Objects.requireNonNull(file);
    Rows cursor = rows == null ? start(open) : rows;
    for (Vector vector : vectors) {
      vector.clear();
    }
    for (; row < first; row++) {
      advance(cursor, open);
    }
    for (long limit = cursor.offset() + BATCH_BYTES; row < end && cursor.offset() < limit; row++) {
      advance(cursor, open);
      append(cursor, open.dialect().options().nulls(), Objects.requireNonNull(cells));
    }
    return Batch.of((int) (row - first), vectors);
  }

  @Override
  public long bytesRead() {
    return held.bytesRead();
  }

  @Override
  public void close() {
    try (memory;
        held) {
      closeText();
    }
  }

  private Vector vector(DataType type) {
    for (int index = 0; index < spare.size(); index++) {
      if (spare.get(index).type().equals(type)) {
        return spare.remove(index);
      }
    }
    return new Vector(type, memory);
  }

  private Rows start(CsvFile open) {
    try {
      if (text != null
          && !open.source().isSeekable()
          && resumesAt >= 0
          && resumesAt <= block.start()) {
        TextSource.skip(text, block.start() - resumesAt);
      } else {
        closeText();
        text = open.source().open(held.open(open.stored()), block.start());
      }
    } catch (IOException failure) {
      throw TextSource.failure(failure);
    }
    rows = new Rows(text, block.end() - block.start(), block.line(), open.dialect());
    return rows;
  }

  private void closeText() {
    try (InputStream _ = text) {
      text = null;
    } catch (IOException failure) {
      throw TextSource.failure(failure);
    }
  }

  private static void advance(Rows cursor, CsvFile open) {
    int passed = 0;
    do {
      if (!cursor.nextOf(open.width())) {
        throw changed(cursor);
      }
    } while (open.repeated().isRepeated(cursor, passed++));
  }

  private void append(Rows cursor, NullMarkers nulls, CellReader reader) {
    for (int position = 0; position < columns.length; position++) {
      CsvCell cell = cursor.cell(columns[position]);
      Vector vector = vectors[position];
      if (vector.layout() == Layout.BYTES) {
        if (nulls.isMissingText(cell)) {
          vector.appendNull();
        } else {
          int start = vector.appendUninitialised(cell.length());
          vector.bytes().copyFrom(cell.bytes, cell.from, start, cell.length());
        }
      } else if (nulls.isMissingValue(cell.strip())) {
        vector.appendNull();
      } else if (!reader.append(cell, notations[position], vector)) {
        throw changed(cursor);
      }
    }
  }

  private static MalformedFileException changed(Rows cursor) {
    return new MalformedFileException(
        "line "
            + cursor.line()
            + " has changed since it was first read, though the file's size and time have not");
  }
}
