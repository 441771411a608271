package dev.isinglass.column;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// A reusable view of chosen rows of another batch. A column is gathered when first asked for.
public final class SelectedBatch implements Batch {
  private final Memory memory;
  private @Nullable Vector[] vectors = new Vector[0];
  private final BitSet gathered = new BitSet();
  private Batch source = Batch.of(0);
  private int[] rows = new int[0];
  private int size;

  public SelectedBatch(Memory memory) {
    this.memory = memory;
  }

  /// Points the view at `rows[0..count)` of `source`, which always has the same column types. The
  /// array is not copied. Rows may repeat and come in any order.
  public SelectedBatch select(Batch source, int[] rows, int count) {
    this.source = source;
    this.rows = rows;
    this.size = count;
    gathered.clear();
    return this;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Vector column(int index) {
    if (index >= vectors.length) {
      vectors = Arrays.copyOf(vectors, index + 1);
    }
    Vector vector = vectors[index];
    if (vector == null || !gathered.get(index)) {
      Vector whole = source.column(index);
      if (vector == null) {
        vector = new Vector(whole.type(), memory);
        vectors[index] = vector;
      }
      Copy.gather(whole, rows, size, vector);
      gathered.set(index);
    }
    return vector;
  }
}
