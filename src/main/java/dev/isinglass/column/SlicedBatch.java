package dev.isinglass.column;

/// A reusable view of consecutive rows of another batch. A column is copied when first asked for.
public final class SlicedBatch extends LazyBatch {
  private Batch source = Batch.of(0);
  private int from;

  public SlicedBatch(Memory memory) {
    super(memory);
  }

  /// Points the view at some rows of `source`, which always has the same column types.
  public SlicedBatch slice(Batch source, int from, int count) {
    this.source = source;
    this.from = from;
    restart(count);
    return this;
  }

  @Override
  protected Vector compute(int index) {
    Vector whole = source.column(index);
    if (size() == whole.size()) {
      return whole;
    }
    Vector part = scratch(index, whole.type());
    Copy.slice(whole, from, size(), part);
    return part;
  }
}
