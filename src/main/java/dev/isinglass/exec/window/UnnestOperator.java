package dev.isinglass.exec.window;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Field;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.Source;
import dev.isinglass.plan.physical.Unnest;
import java.util.ArrayList;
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

    /// What is left of the row's lists, of which `given` elements are out.
    private final List<Elements> lists = new ArrayList<>();

    private long given;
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
        if (given == 0) {
          openRow();
        }
        if (hasNext() || node.outer()) {
          rows[count++] = row;
          appendElement();
        }
        if (!hasNext()) {
          given = 0;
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
      given = 0;
    }

    private void openRow() {
      lists.clear();
      int first = 0;
      for (int column : node.columns()) {
        Vector values = batch.column(column);
        lists.add(new Elements(values, row, produced, first));
        first += values.type().children().size();
      }
    }

    private boolean hasNext() {
      for (Elements list : lists) {
        if (list.hasNext()) {
          return true;
        }
      }
      return false;
    }

    private void appendElement() {
      if (node.ordinality()) {
        Values.append(produced[produced.length - 1], hasNext() ? (Object) (given + 1) : null);
      }
      for (Elements list : lists) {
        list.appendNext();
      }
      given++;
    }
  }
}
