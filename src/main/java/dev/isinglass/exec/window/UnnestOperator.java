package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.Source;
import dev.isinglass.plan.physical.Unnest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives a row for each element of the input's lists and maps, in order.
public record UnnestOperator(Operator input, Unnest node) implements Operator {
  @Override
  public Source open() {
    Source source = input.open();
    return new Source() {
      @Override
      public int splits() {
        return source.splits();
      }

      @Override
      public int splitToVisit(int turn) {
        return source.splitToVisit(turn);
      }

      @Override
      public boolean followsEarlierSplits(int split) {
        return source.followsEarlierSplits(split);
      }

      @Override
      public void close() {
        source.close();
      }

      @Override
      public Cursor cursor(Memory memory) {
        return new Unnesting(source.cursor(memory), memory);
      }
    };
  }

  private final class Unnesting extends LazyBatch implements Cursor {
    private final Cursor cursor;
    private final int width = node.input().schema().size();
    private final SelectedBatch repeated;
    private final Vector[] produced;
    private final int[] rows = new int[Batch.CAPACITY];
    private Batch batch = Batch.of(0);

    /// The next element to give, and its row.
    private int element;
    private int row;

    Unnesting(Cursor cursor, Memory memory) {
      super(memory);
      this.cursor = cursor;
      this.repeated = new SelectedBatch(memory);
      this.produced = Vector.allocate(node.produced().stream().map(Field::type).toList(), memory);
    }

    @Override
    public void start(int split) {
      cursor.start(split);
      take(Batch.of(0));
    }

    @Override
    public @Nullable Batch next() {
      if (row == batch.size()) {
        Batch next = cursor.next();
        if (next == null) {
          return null;
        }
        take(next);
      }
      for (Vector vector : produced) {
        vector.clear();
      }
      int count = 0;
      while (row < batch.size() && count < rows.length) {
        int length = length();
        if (length > 0 || node.outer()) {
          rows[count++] = row;
          appendElement(length);
        }
        if (++element >= length) {
          element = 0;
          row++;
        }
      }
      repeated.select(batch, rows, count);
      restart(count);
      return this;
    }

    @Override
    public void close() {
      cursor.close();
    }

    @Override
    protected Vector compute(int index) {
      return index < width ? repeated.column(index) : produced[index - width];
    }

    private void take(Batch next) {
      batch = next;
      row = 0;
      element = 0;
    }

    private int length() {
      int length = 0;
      for (int column : node.columns()) {
        length = Math.max(length, items(column).size());
      }
      return length;
    }

    private void appendElement(int length) {
      int next = 0;
      for (int column : node.columns()) {
        List<?> items = items(column);
        Object item = element < items.size() ? items.get(element) : null;
        if (batch.column(column).type().kind() == Kind.MAP) {
          Values.append(produced[next++], item == null ? null : ((List<?>) item).get(0));
          Values.append(produced[next++], item == null ? null : ((List<?>) item).get(1));
        } else {
          Values.append(produced[next++], item);
        }
      }
      if (node.ordinality()) {
        Values.append(produced[next], length == 0 ? null : (Object) (element + 1L));
      }
    }

    private List<?> items(int column) {
      return Values.get(batch.column(column), row) instanceof List<?> items ? items : List.of();
    }
  }
}
