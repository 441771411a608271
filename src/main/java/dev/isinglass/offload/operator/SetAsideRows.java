package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.ByteEstimate;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.Piece;
import dev.isinglass.exec.spill.PieceCodec;
import dev.isinglass.exec.spill.SpillFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows that were collected for a device, moved to disk so that the engine's operator has the
/// memory that it would have had alone. What the disk refuses stays in memory.
final class SetAsideRows implements Source {
  private static final long PIECE_BYTES = 256 << 10;
  private static final int SPLIT_PIECES = 16;

  private final List<DataType> types;
  private final QueryContext context;
  private final Memory memory;
  private final SpillFile file;
  private final List<Piece> pieces = new ArrayList<>();

  /// Takes the rows over.
  SetAsideRows(RowBuffer rows, List<DataType> types, QueryContext context) {
    this.types = types;
    this.context = context;
    this.memory = context.memory().child();
    this.file = new SpillFile(context, memory);
    add(rows);
  }

  /// These rows, then those that an exchange has not delivered. Takes over the exchange's source.
  Source before(Exchange input) {
    input.stopEarly();
    for (Batch chunk = input.next(); chunk != null; chunk = input.next()) {
      RowBuffer copy = new RowBuffer(types, true, memory);
      copy.append(chunk);
      add(copy);
    }
    return input.before(List.of(this));
  }

  private void add(RowBuffer rows) {
    int from = 0;
    try (Memory scratch = memory.child()) {
      PieceCodec codec = new PieceCodec(types, scratch);
      long perRow = rows.size() == 0 ? 1 : new ByteEstimate(types.size()).perRow(rows);
      int step = Math.clamp(PIECE_BYTES / perRow, 1, Batch.CAPACITY);
      for (; from < rows.size(); from += step) {
        context.cancellation().check();
        pieces.add(codec.write(rows, from, Math.min(step, rows.size() - from), file));
      }
      rows.close();
    } catch (IsinglassException failure) {
      if (failure.code() != ErrorCode.LIMIT) {
        throw failure;
      }
      memory.onClose(rows::close);
      for (; from < rows.size(); from += Batch.CAPACITY) {
        pieces.add(new Piece.InMemory(rows, from, Math.min(Batch.CAPACITY, rows.size() - from)));
      }
    }
  }

  @Override
  public int splits() {
    return Math.ceilDiv(pieces.size(), SPLIT_PIECES);
  }

  @Override
  public long rows(int split) {
    return piecesOf(split).stream().mapToLong(Piece::count).sum();
  }

  @Override
  public Cursor cursor(Memory scratch) {
    PieceCodec codec = new PieceCodec(types, scratch);
    return new Cursor() {
      private Iterator<Piece> unread = Collections.emptyIterator();

      @Override
      public void start(int split) {
        unread = piecesOf(split).iterator();
      }

      @Override
      public @Nullable Batch next() {
        return unread.hasNext() ? codec.read(unread.next()) : null;
      }
    };
  }

  @Override
  public void close() {
    memory.close();
  }

  private List<Piece> piecesOf(int split) {
    int first = split * SPLIT_PIECES;
    return pieces.subList(first, Math.min(pieces.size(), first + SPLIT_PIECES));
  }
}
