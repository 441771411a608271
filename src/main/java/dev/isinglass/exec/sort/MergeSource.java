package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.Piece;
import dev.isinglass.exec.spill.PieceCodec;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Merges sorted runs from disk. On a tie the earlier run goes first, which keeps the sort stable.
final class MergeSource implements Source {
  private final List<List<Piece>> runs;
  private final List<DataType> types;
  private final List<SortKey> keys;
  private final long rows;
  private final Runnable onClose;

  MergeSource(List<List<Piece>> runs, Sort node, Runnable onClose) {
    this.runs = runs;
    this.types = node.schema().types();
    this.keys = node.keys();
    this.rows =
        Math.min(node.fetch(), runs.stream().flatMap(List::stream).mapToLong(Piece::count).sum());
    this.onClose = onClose;
  }

  @Override
  public int splits() {
    return 1;
  }

  @Override
  public long rows(int split) {
    return rows;
  }

  @Override
  public Cursor cursor(Memory memory) {
    return new Merge(memory);
  }

  @Override
  public void close() {
    onClose.run();
  }

  /// The reading position in one run.
  private final class Run {
    final int number;
    final Iterator<Piece> pieces;
    final PieceCodec codec;
    long[] prefixes = new long[0];
    Batch piece = Batch.of(0);
    int row;
    long prefix;

    /// The first row of the piece that the batch under way has taken, and where it is staged.
    int firstTaken;

    int stagedAt;

    Run(int number, Memory memory) {
      this.number = number;
      this.pieces = runs.get(number).iterator();
      this.codec = new PieceCodec(types, memory);
    }

    boolean load() {
      if (!pieces.hasNext()) {
        return false;
      }
      piece = codec.read(pieces.next());
      if (prefixes.length < piece.size()) {
        prefixes = new long[piece.size()];
      }
      Sorting.prefixes(piece, keys.getFirst(), 0, piece.size(), prefixes);
      row = 0;
      firstTaken = 0;
      prefix = prefixes[0];
      return true;
    }

    boolean precedes(Run other) {
      if (prefix != other.prefix) {
        return prefix < other.prefix;
      }
      int order = Sorting.compare(keys, piece, row, other.piece, other.row);
      return order != 0 ? order < 0 : number < other.number;
    }
  }

  /// Picks rows until a batch is full or a piece is used up; then copies each run's share to one
  /// stage, from which the picks are gathered.
  private final class Merge implements Cursor {
    private final Run[] all;
    private final Run[] heap;
    private final Vector[] stage;
    private final SelectedBatch output;
    private final int[] pickedRuns = new int[Batch.CAPACITY];
    private final int[] pickedRows = new int[Batch.CAPACITY];
    private int live;
    private long remaining = rows;

    Merge(Memory memory) {
      all =
          IntStream.range(0, runs.size())
              .mapToObj(number -> new Run(number, memory))
              .toArray(Run[]::new);
      heap = new Run[all.length];
      stage = Vector.allocate(types, memory);
      output = new SelectedBatch(memory);
    }

    @Override
    public void start(int split) {
      for (Run run : all) {
        if (run.load()) {
          heap[live++] = run;
        }
      }
      for (int index = live / 2 - 1; index >= 0; index--) {
        sink(index);
      }
    }

    @Override
    public @Nullable Batch next() {
      if (remaining == 0) {
        return null;
      }
      int count = pick((int) Math.min(remaining, Batch.CAPACITY));
      remaining -= count;
      stageTaken(count);
      for (int i = 0; i < count; i++) {
        pickedRows[i] += all[pickedRuns[i]].stagedAt;
      }
      if (heap[0].row == heap[0].piece.size()) {
        if (!heap[0].load()) {
          heap[0] = heap[--live];
        }
        sink(0);
      }
      return output.select(Batch.of(count, stage), pickedRows, count);
    }

    private int pick(int most) {
      int count = 0;
      while (count < most) {
        Run first = heap[0];
        pickedRuns[count] = first.number;
        pickedRows[count++] = first.row++ - first.firstTaken;
        if (first.row == first.piece.size()) {
          break;
        }
        first.prefix = first.prefixes[first.row];
        sink(0);
      }
      return count;
    }

    private void stageTaken(int count) {
      for (Vector column : stage) {
        column.clear();
      }
      for (int index = 0, staged = 0; staged < count; index++) {
        Run run = heap[index];
        int taken = run.row - run.firstTaken;
        for (int column = 0; column < stage.length && taken > 0; column++) {
          Copy.append(run.piece.column(column), run.firstTaken, taken, stage[column]);
        }
        run.stagedAt = staged;
        run.firstTaken = run.row;
        staged += taken;
      }
    }

    private void sink(int start) {
      Run moving = heap[start];
      int index = start;
      for (int child = 2 * index + 1; child < live; child = 2 * index + 1) {
        if (child + 1 < live && heap[child + 1].precedes(heap[child])) {
          child++;
        }
        if (!heap[child].precedes(moving)) {
          break;
        }
        heap[index] = heap[child];
        index = child;
      }
      heap[index] = moving;
    }
  }
}
