package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.ByteEstimate;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.Piece;
import dev.isinglass.exec.spill.PieceCodec;
import dev.isinglass.exec.spill.SpillFile;
import dev.isinglass.plan.physical.Join;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// A join without keys whose right rows do not fit in memory. Both sides go to disk, and all left
/// rows pass by one block of right rows after another.
///
/// Each block has these splits in turn: one that loads and indexes it, the left rows' splits side
/// by side, and one for its remaining right rows.
final class BlockJoin implements Source {
  private static final long PIECE_BYTES = 256 << 10;
  private static final long SMALLEST_BLOCK_BYTES = 1 << 20;
  private static final long LARGEST_BLOCK_BYTES = 1 << 30;

  private final Matching.Maker maker;
  private final Join node;
  private final QueryContext context;
  private final Memory memory;
  private final SpillFile file;
  private final List<Piece.OnDisk> rightPieces = new ArrayList<>();
  private final List<Long> firstLeftRows = new ArrayList<>();
  private final Buffer verdicts;
  private List<List<Piece.OnDisk>> blocks = List.of();
  private List<List<Piece.OnDisk>> leftSplits = List.of();
  private volatile @Nullable Matching current;

  BlockJoin(Matching.Maker maker) {
    this.maker = maker;
    this.node = maker.node();
    this.context = maker.context();
    this.memory = context.memory().child();
    this.file = new SpillFile(context, memory);
    this.verdicts = memory.buffer();
  }

  /// Takes the right rows: `collected`, which it closes, and then those of `rest`.
  void storeRight(RowBuffer collected, Exchange rest) {
    List<DataType> types = node.right().schema().types();
    try (collected) {
      store(collected, types, rightPieces);
    }
    context.memory().announce(0);
    for (Batch batch = rest.next(); batch != null; batch = rest.next()) {
      store(batch, types, rightPieces);
    }
  }

  /// Takes the left rows, after the right ones, and closes their source.
  void storeLeft(Source left) {
    List<DataType> types = node.left().schema().types();
    List<Piece.OnDisk> pieces = new ArrayList<>();
    try (left;
        Exchange input = new Exchange(left, types, Exchange.LARGE_CHUNKS, true, context)) {
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        store(batch, types, pieces);
      }
    }
    long rows = rows(pieces);
    if (JoinTypes.judgesLeft(node.type())) {
      verdicts.ensure(rows).fill(0, rows, 0);
    }
    long room = Math.clamp(memory.headroom() / 3, SMALLEST_BLOCK_BYTES, LARGEST_BLOCK_BYTES);
    blocks =
        cut(
            rightPieces,
            room,
            piece -> 2L * piece.length() + (long) piece.count() * maker.bytesPerRow());
    long share = Math.min(Math.ceilDiv(rows, context.workers()), 4 * rows(blocks.getFirst()));
    leftSplits = cut(pieces, share + Batch.CAPACITY, Piece::count);
    long first = 0;
    for (List<Piece.OnDisk> split : leftSplits) {
      firstLeftRows.add(first);
      first += rows(split);
    }
  }

  @Override
  public int splits() {
    return Math.multiplyExact(blocks.size(), splitsPerBlock());
  }

  @Override
  public boolean followsEarlierSplits(int split) {
    int place = split % splitsPerBlock();
    return place <= 1 || place == splitsPerBlock() - 1;
  }

  @Override
  public Cursor cursor(Memory scratch) {
    return new Cursor() {
      private @Nullable Memory scope;
      private Supplier<@Nullable Batch> stage = () -> null;

      @Override
      public void start(int split) {
        close();
        Memory own = scratch.child();
        scope = own;
        int block = split / splitsPerBlock();
        int left = split % splitsPerBlock() - 1;
        if (left < 0) {
          stage = load(block, own);
        } else if (left < leftSplits.size()) {
          stage = probe(block, left, own);
        } else {
          stage = new RightRemainder(node, Objects.requireNonNull(current).table(), own)::next;
        }
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = stage.get();
        if (batch == null) {
          close();
        }
        return batch;
      }

      @Override
      public void close() {
        stage = () -> null;
        if (scope != null) {
          scope.close();
        }
      }
    };
  }

  @Override
  public void close() {
    memory.close();
  }

  private int splitsPerBlock() {
    return leftSplits.size() + 2;
  }

  private Supplier<@Nullable Batch> load(int block, Memory scratch) {
    Matching earlier = current;
    if (earlier != null) {
      earlier.table().close();
    }
    List<DataType> types = node.right().schema().types();
    Cursor pieces = read(blocks.get(block), types, scratch);
    RowBuffer rows = new RowBuffer(types, false, memory);
    rows.reserve(rows(blocks.get(block)));
    return () -> {
      Batch piece = pieces.next();
      if (piece == null) {
        current = maker.ofPart(new JoinTable(node, rows, memory, context.cancellation()));
        return null;
      }
      rows.append(piece);
      return Batch.of(0);
    };
  }

  private Supplier<@Nullable Batch> probe(int block, int split, Memory scratch) {
    Cursor rows = read(leftSplits.get(split), node.left().schema().types(), scratch);
    Verdicts earlier =
        JoinTypes.judgesLeft(node.type())
            ? new Verdicts(verdicts, firstLeftRows.get(split), block == blocks.size() - 1)
            : null;
    Probe probe = new Probe(Objects.requireNonNull(current), earlier, scratch);
    return () -> probe.next(rows);
  }

  private void store(Batch batch, List<DataType> types, List<Piece.OnDisk> pieces) {
    try (Memory scratch = memory.child()) {
      PieceCodec codec = new PieceCodec(types, scratch);
      long perRow = new ByteEstimate(types.size()).perRow(batch);
      int step = Math.clamp(PIECE_BYTES / perRow, 1, Batch.CAPACITY);
      for (int from = 0; from < batch.size(); from += step) {
        context.cancellation().check();
        pieces.add(
            (Piece.OnDisk) codec.write(batch, from, Math.min(step, batch.size() - from), file));
      }
    }
  }

  private static Cursor read(List<Piece.OnDisk> pieces, List<DataType> types, Memory scratch) {
    PieceCodec codec = new PieceCodec(types, scratch);
    Iterator<Piece.OnDisk> rest = pieces.iterator();
    return new Cursor() {
      @Override
      public void start(int split) {
        throw new UnsupportedOperationException("These rows are a single split");
      }

      @Override
      public @Nullable Batch next() {
        return rest.hasNext() ? codec.read(rest.next()) : null;
      }
    };
  }

  /// Runs of pieces, each of which weighs at most `most` unless it is a single piece.
  private static List<List<Piece.OnDisk>> cut(
      List<Piece.OnDisk> pieces, long most, ToLongFunction<Piece.OnDisk> weight) {
    List<List<Piece.OnDisk>> runs = new ArrayList<>();
    long total = 0;
    for (Piece.OnDisk piece : pieces) {
      total += weight.applyAsLong(piece);
      if (runs.isEmpty() || total > most) {
        runs.add(new ArrayList<>());
        total = weight.applyAsLong(piece);
      }
      runs.getLast().add(piece);
    }
    return runs;
  }

  private static long rows(List<Piece.OnDisk> pieces) {
    return pieces.stream().mapToLong(Piece::count).sum();
  }
}
