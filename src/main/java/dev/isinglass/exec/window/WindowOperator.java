package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.plan.physical.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Appends window functions to sorted rows. It holds whole partitions: one large one at a time, or
/// enough small ones to fill a few batches. A partition must fit in memory.
public record WindowOperator(Operator input, Window node, QueryContext context)
    implements Operator {
  private static final int ENOUGH_ROWS = 4 * Batch.CAPACITY;
  private static final long ENOUGH_BYTES = 1 << 20;

  @Override
  public Source open() {
    Source source = input.open();
    return new Source() {
      @Override
      public int splits() {
        return Math.min(1, source.splits());
      }

      @Override
      public long rows(int split) {
        return source.rows();
      }

      @Override
      public Cursor cursor(Memory memory) {
        return new Windowing(source, memory);
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  /// Walks through all splits of the input, by turns collecting partitions and giving them out.
  private final class Windowing extends LazyBatch implements Cursor {
    private final Source source;
    private final Cursor cursor;

    private final SlicedBatch slice;
    private final int width = node.input().schema().size();
    private final Vector[] results = new Vector[node.calls().size()];
    private Partitions held;
    private List<WindowFunction> functions = List.of();
    private int split;
    private int given;
    private boolean giving;

    Windowing(Source source, Memory memory) {
      super(memory);
      this.source = source;
      this.cursor = source.cursor(memory);

      this.slice = new SlicedBatch(memory);
      this.held = new Partitions(node, memory);
    }

    @Override
    public void start(int only) {
      cursor.start(0);
    }

    @Override
    public @Nullable Batch next() {
      if (giving && given < held.completeRows()) {
        return give();
      }
      if (split == source.splits()) {
        return null;
      }
      if (giving) {
        held = held.handOverIncomplete();
        giving = false;
      }
      collect();
      return Batch.of(0);
    }

    @Override
    public void close() {
      cursor.close();
    }

    @Override
    protected Vector compute(int index) {
      return index < width ? slice.column(index) : results[index - width];
    }

    private void collect() {
      Batch batch = cursor.next();
      if (batch == null && ++split < source.splits()) {
        cursor.start(split);
      } else if (batch == null) {
        held.endInput();
      } else if (batch.size() > 0) {
        held.append(batch);
      }
      boolean enough =
          split == source.splits()
              || held.rows().size() >= ENOUGH_ROWS
              || held.rows().byteSize() >= ENOUGH_BYTES;
      if (enough && held.completeRows() > 0) {
        functions =
            node.calls().stream()
                .map(call -> WindowFunction.of(call, held, context.cancellation()))
                .toList();
        given = 0;
        giving = true;
      }
    }

    private Batch give() {
      int count = Math.min(Batch.CAPACITY, held.completeRows() - given);
      for (WindowFunction function : functions) {
        count = function.affordableRows(given, count);
      }
      for (int index = 0; index < results.length; index++) {
        results[index] = functions.get(index).compute(given, count);
      }
      slice.slice(held.rows(), given, count);
      restart(count);
      given += count;
      return this;
    }
  }
}
