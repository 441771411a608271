package dev.isinglass.exec.share;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.ByteEstimate;
import dev.isinglass.exec.ConcatSource;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.Piece;
import dev.isinglass.exec.spill.PieceCodec;
import dev.isinglass.exec.spill.SpillFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An operator's rows, computed when first opened and kept in their order for each further reader.
/// They take at most half of the memory that is free, and the rest go to disk.
public final class SharedRows implements Operator {
  private static final int SPLIT_ROWS = 16 * Batch.CAPACITY;
  private static final long BUFFER_BYTES = 4L << 20;

  private final Operator input;
  private final List<DataType> types;
  private final QueryContext context;
  private final List<List<Piece>> splits = new ArrayList<>();
  private @Nullable Memory memory;
  private int rowsInLastSplit;

  public SharedRows(Operator input, List<DataType> types, QueryContext context) {
    this.input = input;
    this.types = types;
    this.context = context;
  }

  /// The operator that holds all readers of these rows, such that they are freed with its own.
  public Operator around(Operator readers) {
    return () ->
        new ConcatSource(List.of(readers.open(), new RowSource(Batch.of(0), null, 0, this::free)));
  }

  @Override
  public Source open() {
    if (memory == null) {
      memory = context.memory().child();
      try (Source source = input.open();
          Exchange rows = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
        keep(rows, memory);
      }
    }
    return new Reader();
  }

  private void keep(Exchange rows, Memory owner) {
    RowBuffer buffer = new RowBuffer(types, true, owner);
    Batch chunk = rows.next();
    for (;
        chunk != null && !context.shouldSpillBefore(owner.used() + BUFFER_BYTES);
        chunk = rows.next()) {
      if (buffer.size() >= SPLIT_ROWS || buffer.byteSize() >= BUFFER_BYTES) {
        buffer = new RowBuffer(types, true, owner);
      }
      int start = buffer.size();
      buffer.append(chunk);
      for (int from = start; from < buffer.size(); from += Batch.CAPACITY) {
        add(new Piece.InMemory(buffer, from, Math.min(Batch.CAPACITY, buffer.size() - from)));
      }
    }
    SpillFile file = new SpillFile(context, owner);
    try (Memory scratch = owner.child()) {
      PieceCodec codec = new PieceCodec(types, scratch);
      ByteEstimate estimate = new ByteEstimate(types.size());
      for (; chunk != null; chunk = rows.next()) {
        int step = Math.clamp(BUFFER_BYTES / estimate.perRow(chunk), 1, Batch.CAPACITY);
        for (int from = 0; from < chunk.size(); from += step) {
          add(codec.write(chunk, from, Math.min(step, chunk.size() - from), file));
        }
      }
    }
  }

  private void add(Piece piece) {
    if (splits.isEmpty() || rowsInLastSplit >= SPLIT_ROWS) {
      splits.add(new ArrayList<>());
      rowsInLastSplit = 0;
    }
    splits.getLast().add(piece);
    rowsInLastSplit += piece.count();
  }

  private void free() {
    if (memory != null) {
      memory.close();
    }
  }

  private final class Reader implements Source {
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
      PieceCodec codec = new PieceCodec(types, scratch);
      return new Cursor() {
        private Iterator<Piece> rest = Collections.emptyIterator();

        @Override
        public void start(int split) {
          rest = splits.get(split).iterator();
        }

        @Override
        public @Nullable Batch next() {
          return rest.hasNext() ? codec.read(rest.next()) : null;
        }
      };
    }
  }
}
