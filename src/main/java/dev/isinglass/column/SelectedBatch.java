package dev.isinglass.column;

/// A reusable view of chosen rows of another batch. A column is gathered when first asked for.
public final class SelectedBatch extends LazyBatch {
  private Batch source = Batch.of(0);
  private int[] rows = new int[0];

  public SelectedBatch(Memory memory) {
    super(memory);
  }

  /// Points the view at `rows[0..count)` of `source`, which always has the same column types. The
  /// array is not copied. Rows may repeat and come in any order.
  public SelectedBatch select(Batch source, int[] rows, int count) {
    this.source = source;
    this.rows = rows;
    restart(count);
    return this;
  }

  @Override
  protected Vector compute(int index) {
    Vector whole = source.column(index);
    Vector part = scratch(index, whole.type());
    Copy.gather(whole, rows, size(), part);
    return part;
  }
}
