package dev.isinglass.storage.array.table;

import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Slab;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// Which cell of each variable a table's row holds, and how the rows are cut into blocks.
interface RowLayout {
  /// Blocks grow until they have this many rows.
  long BLOCK_ROWS = 48 << 10;

  /// The rows' own dimensions, outermost first.
  List<Dimension> dimensions();

  /// Whether a variable with these dimensions has a value for each row. The other methods take only
  /// such dimensions.
  boolean covers(List<Dimension> dimensions);

  int blocks();

  long rows(int block);

  /// A box of a variable that holds all that some rows of a block need.
  Slab slab(int block, RowRange rows, List<Dimension> dimensions);

  /// Finds rows' cells within their [#slab]; -1 where a row has none.
  ///
  /// @return true if each cell follows the one before, in which case only the first need be set
  boolean locate(
      int block, long firstRow, int count, List<Dimension> dimensions, Slab slab, int[] cells);

  /// Whether [#locate] may give -1.
  boolean mayLack(int block, List<Dimension> dimensions);

  /// For any block, the first that has the same slab.
  IntUnaryOperator firstAlike(List<Dimension> dimensions);

  long heapBytes();
}
