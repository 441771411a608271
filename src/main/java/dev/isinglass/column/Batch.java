package dev.isinglass.column;

import java.util.function.Supplier;

/// Rows in columns, on loan: a batch and its vectors are valid until their producer is next called,
/// and whoever keeps rows copies them. A batch may be empty.
///
/// Columns may be decoded, gathered or computed when first asked for, so ask only for those you
/// need. Between operators a batch has at most [#CAPACITY] rows; those of a result may have more.
public interface Batch {
  int CAPACITY = 4096;

  int size();

  /// The same vector of [#size] rows, however often it is asked for.
  Vector column(int index);

  /// How many rows of this size a batch should have: fewer than [#CAPACITY] if they are very wide.
  static int rowsOf(long rowBytes) {
    return Math.clamp((8L << 20) / Math.max(1, rowBytes), 1, CAPACITY);
  }

  /// The first `width` columns of a batch, and then one more.
  static Batch appending(Batch batch, int width, Supplier<Vector> last) {
    return new Batch() {
      @Override
      public int size() {
        return batch.size();
      }

      @Override
      public Vector column(int index) {
        return index < width ? batch.column(index) : last.get();
      }
    };
  }

  /// A batch of vectors that are already filled.
  static Batch of(int size, Vector... columns) {
    return new Batch() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public Vector column(int index) {
        return columns[index];
      }
    };
  }
}
