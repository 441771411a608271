package dev.isinglass.column;

/// Off-heap memory from somewhere else than the pool, such as a GPU's shared buffers. It is charged
/// to the budget all the same. Any thread may call it.
public interface BlockSource {
  /// The address of a new block, or 0 to have the pool supply it.
  long take(long bytes);

  /// Frees a block, or returns false if it came from the pool.
  boolean giveBack(long address);

  /// A source whose blocks are not memory, and so count against no budget.
  interface Unbudgeted extends BlockSource {
    boolean owns(long address);
  }
}
