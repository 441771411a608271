package dev.isinglass.storage.arrow;

import dev.isinglass.column.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A field of an Arrow schema: how it is stored, and what it becomes.
///
/// @param width bytes in each value, or in each offset; for a fixed-size list, its length
/// @param factor what a stored integer is multiplied by
/// @param dictionary if set, batches hold only codes, and the rest describes the dictionary
/// @param unreadable why the field cannot be read, if so
record ArrowField(
    String name,
    DataType type,
    Storage storage,
    int width,
    long factor,
    List<ArrowField> children,
    @Nullable Codes dictionary,
    @Nullable String unreadable) {

  /// The physical layouts, each with its number of buffers.
  enum Storage {
    NULL(0),
    BITS(2),
    SIGNED(2),
    UNSIGNED(2),
    FLOAT(2),
    DECIMAL(2),
    DATE_MILLIS(2),
    DAYS_AND_MILLIS(2),
    MONTHS_DAYS_AND_NANOS(2),
    FIXED_BYTES(2),
    UUID(2),
    BYTES(3),
    /// Followed by as many more buffers as each batch states.
    VIEW(2),
    LIST(2),
    LIST_VIEW(3),
    FIXED_LIST(1),
    STRUCT(1),
    RUNS(0),
    SPARSE_UNION(1),
    DENSE_UNION(2);

    final int buffers;

    Storage(int buffers) {
      this.buffers = buffers;
    }
  }

  /// @param indices an integer field
  record Codes(long id, ArrowField indices) {}

  /// The field as its dictionary's batches hold it.
  ArrowField entries() {
    return new ArrowField(name, type, storage, width, factor, children, null, unreadable);
  }
}
