package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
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
  public long rows(int split) {
    return keepsRows ? input.rows(split) : -1;
  }

  @Override
  public Cursor cursor(Memory memory) {
    UnaryOperator<Batch> mapper = mappers.apply(memory);
    Cursor cursor = input.cursor(memory);
    return new Cursor() {
      @Override
      public void start(int split) {
        if (mapper instanceof SplitMapper aware) {
          aware.start(split);
        }
        cursor.start(split);
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = cursor.next();
        return batch == null || batch.size() == 0 ? batch : mapper.apply(batch);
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
