package dev.isinglass.storage.arrow;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.HeldFile;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.RowRangeCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/// Reads record batches. A column's buffers are read only when a batch is asked for it.
final class ArrowBlockReader implements BlockReader, Batch {
  private static final int USUAL_STRING_BYTES = 32;

  private final Memory memory;
  private final HeldFile held = new HeldFile();
  private final Map<Long, Entries> dictionaries = new HashMap<>();
  private final RowRangeCursor cursor = new RowRangeCursor();
  private Memory blockMemory;
  private final List<Column> columns = new ArrayList<>();
  private final List<Memory> scopes = new ArrayList<>();
  private int batchRows;
  private @Nullable Vector[] decoded = new Vector[0];
  private long blockStart;

  /// A decoded dictionary, kept for as long as batches use it.
  private record Entries(ArrowFile.Dictionary source, Vector values, Memory memory) {}

  ArrowBlockReader(Memory memory) {
    this.memory = memory.child();
    this.blockMemory = this.memory.child();
  }

  @Override
  public void open(FileContents contents, int index, List<Request> requests, List<RowRange> rows) {
    ArrowFile file = (ArrowFile) contents;
    ArrowFile.Block block = file.block(index);
    blockMemory.close();
    blockMemory = memory.child();
    OpenFile open = held.open(file.stored());
    BatchLayout layout = layout(file, open, block);
    columns.clear();
    scopes.clear();
    long rowBytes = 0;
    for (Request request : requests) {
      ArrowField field = file.fields().get(request.column());
      scopes.add(blockMemory.child());
      columns.add(
          Column.of(
              field, layout.column(request.column()), context(open, block, scopes.getLast())));
      Layout stored = field.type().layout();
      rowBytes += stored.isFixed() ? stored.width() : USUAL_STRING_BYTES;
    }
    batchRows = Batch.rowsOf(rowBytes);
    decoded = new Vector[columns.size()];
    blockStart = block.firstRow();
    cursor.open(rows);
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
    ArrowFile file = (ArrowFile) contents;
    ArrowFile.Block block = file.block(index);
    OpenFile open = held.open(file.stored());
    BatchLayout layout = layout(file, open, block);
    for (Request request : requests) {
      name(layout.column(request.column()), file, bytes);
      for (long id : dictionaryIds(file.fields().get(request.column())).toList()) {
        for (ArrowFile.Dictionary part = block.dictionaries().get(id);
            part != null;
            part = part.earlier) {
          long end = Objects.requireNonNull(Messages.read(open, part.position)).end();
          bytes.name(file.stored(), part.position, end - part.position);
        }
      }
    }
  }

  private static void name(BatchLayout.Node node, ArrowFile file, BlockBytes bytes) {
    node.buffers().forEach(buffer -> bytes.name(file.stored(), buffer.position(), buffer.length()));
    node.children().forEach(child -> name(child, file, bytes));
  }

  private static Stream<Long> dictionaryIds(ArrowField field) {
    return Stream.concat(
        Stream.ofNullable(field.dictionary()).map(dictionary -> dictionary.id()),
        field.children().stream().flatMap(ArrowBlockReader::dictionaryIds));
  }

  private static BatchLayout layout(ArrowFile file, OpenFile open, ArrowFile.Block block) {
    Messages.Framed framed = Objects.requireNonNull(Messages.read(open, block.position()));
    return new BatchLayout(
        (RecordBatch) framed.message().header(new RecordBatch()), framed, file.fields());
  }

  @Override
  public @Nullable Batch next() {
    if (!cursor.next()) {
      return null;
    }
    long firstRow = blockStart + cursor.firstRow();
    cursor.limit(batchRows);
    for (int index = 0; index < columns.size(); index++) {
      cursor.limit(columns.get(index).affordableRows(firstRow, cursor.size()));
      releaseIfCrowded(index);
    }
    Arrays.fill(decoded, null);
    return this;
  }

  @Override
  public int size() {
    return cursor.size();
  }

  @Override
  public Vector column(int index) {
    Vector vector = decoded[index];
    if (vector == null) {
      vector = columns.get(index).read(blockStart + cursor.firstRow(), cursor.size());
      decoded[index] = vector;
      releaseIfCrowded(index);
    }
    return vector;
  }

  private void releaseIfCrowded(int column) {
    if (BlockReader.isCrowded(memory)) {
      scopes.get(column).shrink();
    }
  }

  @Override
  public long bytesRead() {
    return held.bytesRead();
  }

  @Override
  public void close() {
    try (memory) {
      held.close();
    }
  }

  private Column.Context context(OpenFile file, ArrowFile.Block block, Memory scope) {
    return new Column.Context(file, scope, field -> entries(file, block, field));
  }

  private Vector entries(OpenFile file, ArrowFile.Block block, ArrowField field) {
    long id = Objects.requireNonNull(field.dictionary()).id();
    ArrowFile.Dictionary source = block.dictionaries().get(id);
    if (source == null) {
      throw new MalformedFileException("column " + field.name() + " has no dictionary");
    }
    Entries known = dictionaries.get(id);
    if (known != null && known.source.equals(source)) {
      if (!known.values.type().equals(field.type())) {
        throw new MalformedFileException("columns of different types share a dictionary");
      }
      return known.values;
    }
    if (known != null) {
      dictionaries.remove(id);
      known.memory.close();
    }
    Deque<ArrowFile.Dictionary> parts = new ArrayDeque<>();
    for (ArrowFile.Dictionary part = source; part != null; part = part.earlier) {
      parts.addFirst(part);
    }
    Memory scope = memory.child();
    Vector values = new Vector(field.type(), scope);
    parts.forEach(part -> append(file, block, field.entries(), part.position, values));
    dictionaries.put(id, new Entries(source, values, scope));
    return values;
  }

  private void append(
      OpenFile file, ArrowFile.Block block, ArrowField field, long position, Vector values) {
    Messages.Framed framed = Objects.requireNonNull(Messages.read(file, position));
    RecordBatch batch = ((DictionaryBatch) framed.message().header(new DictionaryBatch())).data();
    BatchLayout layout = new BatchLayout(batch, framed, List.of(field));
    try (Memory scope = memory.child()) {
      Vector part =
          Column.of(field, layout.column(0), context(file, block, scope)).read(0, layout.rows());
      Copy.append(part, 0, part.size(), values);
    }
  }
}
