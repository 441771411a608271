package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Source;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A source whose batches are those of another, each changed on its own. It takes that source over.
public final class MappedSource implements Source {
  /// A mapping that is told which split its batches come from.
  interface SplitMapper extends UnaryOperator<Batch> {
    void start(int split);
  }

  /// A mapping that may want fewer rows at a time than a batch has.
  interface PacedMapper extends UnaryOperator<Batch> {
    /// How many of the rows that are left to map next.
    int rows(int left);
  }

  private final Source input;
  private final boolean keepsRows;
  private final Function<Memory, UnaryOperator<Batch>> mappers;

  /// @param keepsRows whether each batch comes out as long as it went in
  /// @param mappers makes one worker's mapping, which never sees an empty batch
  public MappedSource(
      Source input, boolean keepsRows, Function<Memory, UnaryOperator<Batch>> mappers) {
    this.input = input;
    this.keepsRows = keepsRows;
    this.mappers = mappers;
  }

  @Override
  public int splits() {
    return input.splits();
  }

  @Override
  public int splitToVisit(int turn) {
    return input.splitToVisit(turn);
  }

  @Override
  public boolean followsEarlierSplits(int split) {
    return input.followsEarlierSplits(split);
  }

  @Override
  public int keysKeptTogether() {
    return input.keysKeptTogether();
  }

  @Override
  public long rows(int split) {
    return keepsRows ? input.rows(split) : -1;
  }

  @Override
  public Cursor cursor(Memory memory) {
    UnaryOperator<Batch> mapper = mappers.apply(memory);
    Cursor cursor = input.cursor(memory);
    SlicedBatch slice = new SlicedBatch(memory);
    return new Cursor() {
      private Batch batch = Batch.of(0);
      private int left;

      @Override
      public void start(int split) {
        if (mapper instanceof SplitMapper aware) {
          aware.start(split);
        }
        left = 0;
        cursor.start(split);
      }

      @Override
      public @Nullable Batch next() {
        if (left == 0) {
          Batch next = cursor.next();
          if (next == null || next.size() == 0) {
            return next;
          }
          batch = next;
          left = next.size();
        }
        int from = batch.size() - left;
        int count = mapper instanceof PacedMapper paced ? paced.rows(left) : left;
        left -= count;
        return mapper.apply(count == batch.size() ? batch : slice.slice(batch, from, count));
      }

      @Override
      public void close() {
        cursor.close();
      }
    };
  }

  @Override
  public void close() {
    input.close();
  }
}
