package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A reusable view of pairs of rows: the left columns, then the right ones, gathered when first
/// asked for. A negative row stands for NULLs.
public final class PairBatch extends LazyBatch {
  private final List<DataType> leftTypes;
  private final int[] scratch = new int[Batch.CAPACITY];
  private Batch left = Batch.of(0);
  private Batch right = Batch.of(0);
  private int @Nullable [] leftRows;
  private int[] rightRows = new int[0];
  private boolean padded;

  public PairBatch(List<DataType> leftTypes, Memory memory) {
    super(memory);
    this.leftTypes = leftTypes;
  }

  /// Points the view at `count` pairs. The arrays are not copied.
  ///
  /// @param leftRows null for all the rows of `left`, in order
  /// @param padded whether any row may be negative
  public PairBatch pair(
      Batch left,
      int @Nullable [] leftRows,
      Batch right,
      int[] rightRows,
      int count,
      boolean padded) {
    this.left = left;
    this.leftRows = leftRows;
    this.right = right;
    this.rightRows = rightRows;
    this.padded = padded;
    restart(count);
    return this;
  }

  @Override
  protected Vector compute(int index) {
    if (index >= leftTypes.size()) {
      return gather(index, right.column(index - leftTypes.size()), rightRows);
    }
    if (left.size() == 0) {
      Vector nulls = scratch(index, leftTypes.get(index));
      nulls.resetToNulls(size());
      return nulls;
    }
    return leftRows == null ? left.column(index) : gather(index, left.column(index), leftRows);
  }

  private Vector gather(int index, Vector source, int[] rows) {
    Vector target = scratch(index, source.type());
    if (padded) {
      Copy.gatherOrNull(source, rows, size(), target, scratch);
    } else {
      Copy.gather(source, rows, size(), target);
    }
    return target;
  }
}
