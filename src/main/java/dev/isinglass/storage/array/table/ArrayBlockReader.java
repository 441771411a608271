package dev.isinglass.storage.array.table;

import dev.isinglass.column.Batch;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.RowRangeCursor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads the blocks of [ArrayTable]s. A column's chunks are decoded when it is first asked for.
final class ArrayBlockReader extends LazyBatch implements BlockReader {
  private final Memory memory;
  private final ArrayIo io;
  private final ValueDecoder.Lanes lanes = new ValueDecoder.Lanes();
  private final int[][] cells = new int[2][Batch.CAPACITY];
  private final Map<Integer, ColumnCursor> cursors = new HashMap<>();
  private final RowRangeCursor batches = new RowRangeCursor();

  private @Nullable ArrayTable table;
  private int block;
  private List<Request> columns = List.of();
  private RowRange span = new RowRange(0, 0);

  ArrayBlockReader(Memory memory) {
    super(memory);
    this.memory = memory.child();
    this.io = new ArrayIo(this.memory);
  }

  @Override
  public void open(FileContents file, int index, List<Request> requests, List<RowRange> ranges) {
    table = (ArrayTable) file;
    block = index;
    columns = requests;
    if (!ranges.isEmpty()) {
      span = new RowRange(ranges.getFirst().from(), ranges.getLast().to());
    }
    batches.open(ranges);
  }

  @Override
  public void readFrom(BlockBytes bytes) {
    io.readFrom(bytes);
  }

  @Override
  public void locate(
      FileContents contents,
      int index,
      List<Request> requests,
      List<RowRange> wanted,
      BlockBytes bytes) {
    ArrayTable file = (ArrayTable) contents;
    RowRange rows = new RowRange(wanted.getFirst().from(), wanted.getLast().to());
    for (Request request : requests) {
      if (file.content(request.column()) instanceof ArrayColumn.Decoded) {
        for (ColumnSource source = file.source(request.column());
            source != null;
            source = source.index()) {
          source
              .storage()
              .locate(source.stored(source.slab(file.layout(), index, rows)), io, bytes);
        }
      }
    }
  }

  @Override
  public @Nullable Batch next() {
    if (!batches.next()) {
      return null;
    }
    restart(batches.size());
    return this;
  }

  @Override
  protected Vector compute(int position) {
    ArrayTable file = Objects.requireNonNull(table);
    int column = columns.get(position).column();
    ColumnCursor cursor =
        cursors.computeIfAbsent(position, _ -> new ColumnCursor(io, memory, lanes));
    if (file.content(column) instanceof ArrayColumn.Fixed(Object value)) {
      return cursor.constant(value, file.schema().type(column), size(), cells);
    }
    return cursor.read(
        file.source(column),
        new ColumnCursor.Rows(file.layout(), block, span, batches.firstRow(), size()),
        cells);
  }

  @Override
  public long bytesRead() {
    return io.bytesRead();
  }

  @Override
  public void close() {
    try (memory) {
      io.close();
    }
  }
}
