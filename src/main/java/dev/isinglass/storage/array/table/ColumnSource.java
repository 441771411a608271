package dev.isinglass.storage.array.table;

import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Slab;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where a column's values come from.
///
/// @param characters the length of one more dimension that makes strings, or -1 if there is none
/// @param index for a variable of an indexed ragged array's instances, what leads a row to its own
record ColumnSource(
    List<Dimension> dimensions,
    int characters,
    ArrayStorage storage,
    ValueDecoder decoder,
    @Nullable ColumnSource index) {

  /// What some rows of a block need of the variable.
  Slab slab(RowLayout layout, int block, RowRange rows) {
    return index == null
        ? layout.slab(block, rows, dimensions)
        : Slab.whole(Dimension.lengths(dimensions));
  }

  /// A box of the stored array.
  Slab stored(Slab slab) {
    return characters < 0 ? slab : slab.along(slab.rank(), 0, characters);
  }
}
