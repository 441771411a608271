package dev.isinglass.storage.format;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.report.Warning;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.RowGroup;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/// What is known of one file without reading its rows. Shared between threads. Columns are those of
/// the file's own [#schema], and values are in its types.
public interface FileContents {
  /// Names may repeat. Files with equal schemas merge faster if they share the object.
  Schema schema();

  /// The number of blocks: the units of pruning and of work.
  int blocks();

  long rows(int block);

  /// As [Statistics#interval]. It may narrow as scans learn: see [#revision].
  Interval interval(int block, int column);

  /// As [Statistics#memberInterval].
  default Optional<Interval> memberInterval(int block, int column, List<Integer> path) {
    return Optional.empty();
  }

  /// Whether a column's [#interval] is sure to be the same in every block.
  default boolean isUniform(int column) {
    return false;
  }

  /// A number that changes whenever an [#interval] does, so that the index can follow. It is 0
  /// until a scan has learned something.
  default int revision() {
    return 0;
  }

  /// A digest of the columns and blocks, equal in any process that reads the file in the same way.
  default int fingerprint() {
    return 31 * schema().toString().hashCode() + blocks();
  }

  /// As [#interval], for a column that is delivered as VARCHAR whatever its type: see
  /// [StorageFormat#canReadAsText]. Text such as `NA` is NULL only among numbers.
  default Interval textInterval(int block, int column) {
    return schema().type(column).kind() == Kind.NULL
        ? StoredIntervals.onlyNull(DataType.VARCHAR)
        : interval(block, column);
  }

  /// Roughly the heap that this object keeps alive.
  long heapBytes();

  /// As [RowGroup#pages].
  default List<RowGroup.Page> pages(int block, int column) {
    return List.of();
  }

  /// As [RowGroup#mightContain]. The value has the column's boxed class, but may not fit its type.
  default boolean mightContain(int block, int column, Object value) {
    return true;
  }

  /// The number of distinct values in a block, if the file states it.
  default OptionalLong distinctValues(int block, int column) {
    return OptionalLong.empty();
  }

  /// What the query's report must own up to.
  default List<SkippedLines> skippedLines() {
    return List.of();
  }

  /// What else the report must say of this file. Its path is put before each detail.
  default List<Warning> warnings() {
    return List.of();
  }

  /// The report says where the files of a table give a column different `units`.
  default ColumnNotes notes(int column) {
    return ColumnNotes.NONE;
  }

  /// The dimensions of the rows, if the file has any. The report says where a table's files differ.
  default Optional<String> grid() {
    return Optional.empty();
  }

  /// Why a column cannot be read. Its type in the schema is then NULL, and no reader is asked for
  /// it.
  default Optional<String> unreadable(int column) {
    return Optional.empty();
  }
}
