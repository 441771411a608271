package dev.isinglass.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A reusable batch that makes each column at most once, when it is first asked for.
public abstract class LazyBatch implements Batch {
  private final Memory memory;
  private @Nullable Vector[] ready = new Vector[0];
  private @Nullable Vector[] owned = new Vector[0];
  private int size;

  protected LazyBatch(Memory memory) {
    this.memory = memory;
  }

  protected abstract Vector compute(int index);

  /// Forgets the columns, and stands for `rows` new rows.
  protected final void restart(int rows) {
    size = rows;
    Arrays.fill(ready, null);
  }

  /// This batch's own vector for a column, to be filled.
  protected final Vector scratch(int index, DataType type) {
    Vector vector = owned[index];
    if (vector == null) {
      vector = new Vector(type, memory);
      owned[index] = vector;
    }
    return vector;
  }

  @Override
  public final int size() {
    return size;
  }

  @Override
  public final Vector column(int index) {
    if (index >= ready.length) {
      ready = Arrays.copyOf(ready, index + 1);
      owned = Arrays.copyOf(owned, index + 1);
    }
    Vector vector = ready[index];
    if (vector == null) {
      vector = compute(index);
      ready[index] = vector;
    }
    return vector;
  }
}
