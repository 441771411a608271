package dev.isinglass.exec.spill;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.ByteEstimate;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows set aside in their order, to be read any number of times. They take at most half of the
/// memory that is free, and the rest go to disk.
public final class KeptRows implements AutoCloseable {
  private static final int SPLIT_ROWS = 16 * Batch.CAPACITY;
  private static final long BUFFER_BYTES = 4L << 20;

  private final List<DataType> types;
  private final QueryContext context;
  private final Memory memory;
  private final SpillFile file;
  private final PieceCodec codec;
  private final ByteEstimate estimate;
  private final List<List<Piece>> splits = new ArrayList<>();
  private RowBuffer buffer;
  private boolean spilling;
  private int rowsInLastSplit;

  public KeptRows(List<DataType> types, QueryContext context) {
    this.types = types;
    this.context = context;
    this.memory = context.memory().child();
    this.file = new SpillFile(context, memory);
    this.codec = new PieceCodec(types, memory);
    this.estimate = new ByteEstimate(types.size());
    this.buffer = new RowBuffer(types, true, memory);
  }

  /// Takes a batch that is not empty, of any length.
  public void append(Batch rows) {
    spilling |= context.shouldSpillBefore(memory.used() + BUFFER_BYTES);
    if (spilling) {
      int step = Math.clamp(BUFFER_BYTES / estimate.perRow(rows), 1, Batch.CAPACITY);
      for (int from = 0; from < rows.size(); from += step) {
        add(codec.write(rows, from, Math.min(step, rows.size() - from), file));
      }
      return;
    }
    if (buffer.size() + rows.size() > SPLIT_ROWS || buffer.byteSize() >= BUFFER_BYTES) {
      buffer = new RowBuffer(types, true, memory);
    }
    int start = buffer.size();
    buffer.append(rows);
    for (int from = start; from < buffer.size(); from += Batch.CAPACITY) {
      add(new Piece.InMemory(buffer, from, Math.min(Batch.CAPACITY, buffer.size() - from)));
    }
  }

  /// The rows, once appending is over.
  public Source read(Runnable onClose) {
    return new Source() {
      @Override
      public int splits() {
        return splits.size();
      }

      @Override
      public long rows(int split) {
        return splits.get(split).stream().mapToLong(Piece::count).sum();
      }

      @Override
      public Cursor cursor(Memory scratch) {
        PieceCodec reader = new PieceCodec(types, scratch);
        return new Cursor() {
          private Iterator<Piece> rest = Collections.emptyIterator();

          @Override
          public void start(int split) {
            rest = splits.get(split).iterator();
          }

          @Override
          public @Nullable Batch next() {
            return rest.hasNext() ? reader.read(rest.next()) : null;
          }
        };
      }

      @Override
      public void close() {
        onClose.run();
      }
    };
  }

  @Override
  public void close() {
    memory.close();
  }

  private void add(Piece piece) {
    if (splits.isEmpty() || rowsInLastSplit >= SPLIT_ROWS) {
      splits.add(new ArrayList<>());
      rowsInLastSplit = 0;
    }
    splits.getLast().add(piece);
    rowsInLastSplit += piece.count();
  }
}
