package dev.isinglass.storage;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.report.FileBoxes;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.report.Warning;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The files of a table as they were when a query first named it.
public interface Table {
  /// The name of the hidden column that holds a row's path within the data folder.
  String FILE_COLUMN = "_file";

  /// What there is to read.
  ///
  /// @param rows in the files whose metadata could be read
  record Size(long files, long rowGroups, long rows, long bytes) {}

  /// Where a table's rows are. Only those in the data store can be read by another engine.
  enum Home {
    DATA_STORE,
    STATE_FOLDER,
    /// They are made when they are read, so the table's [Size] is a guess.
    ENGINE
  }

  /// One of the table's files, as it was listed.
  ///
  /// @param number as [ScanPlan.Survivor#file]
  record FileVersion(int number, String path, String version) {}

  /// The table's name, or the `read_parquet(…)` call that made it.
  String name();

  TableKey key();

  /// The files' columns, then the partition columns, and last of all [#FILE_COLUMN].
  Schema schema();

  default ColumnNotes notes(int column) {
    return column == schema().size() - 1 ? ColumnNotes.HIDDEN : ColumnNotes.NONE;
  }

  /// The columns that `*` stands for.
  default List<Integer> visibleColumns() {
    return IntStream.range(0, schema().size()).filter(i -> !notes(i).hidden()).boxed().toList();
  }

  Size size();

  default Home home() {
    return Home.DATA_STORE;
  }

  /// In the order of their paths, damaged ones included.
  default Stream<FileVersion> files() {
    return Stream.empty();
  }

  /// Text that is equal, in any process, for as long as [#files] are.
  default String digest() {
    return "";
  }

  /// When the listing of its files was taken.
  Instant listed();

  /// Prunes runs of files, then files, then the row groups of those that are left. It reads no
  /// file, unless one that is left has more row groups than the index holds.
  ///
  /// @param columns those of [#schema] that the tasks deliver
  ScanPlan plan(List<Integer> columns, ScanFilter predicate);

  /// The statistics of at most so many runs of rows, spread evenly over the table.
  List<Statistics> sample(int most);

  /// The files left out: damaged ones, where the query allows it, and those of no known format.
  /// Then the lines of CSV files that are not data, each with a path such as `ships.csv:2`.
  List<SkippedFile> skipped();

  /// What the report of a query that scans this table must say.
  default List<Warning> warnings() {
    return List.of();
  }

  /// Where its files lie; empty if it has no longitude and latitude.
  ///
  /// @param read the files that a scan has read, each as [ScanPlan.Survivor#file]
  default Optional<FileBoxes> boxes(BitSet read) {
    return Optional.empty();
  }

  /// A guess at the number of distinct values, for join ordering.
  OptionalLong distinctValues(int column);

  /// A reader of the tasks that were planned for these columns, for one thread.
  ///
  /// @throws dev.isinglass.error.IsinglassException `BAD_FILE`, if no type holds a column in all
  ///     the files
  TableReader reader(List<Integer> columns, Memory memory);

  /// This table with [Draws#COLUMN] after all its others; empty if its rows have no fixed places.
  default Optional<Table> with(Draws draws) {
    return Optional.empty();
  }

  /// How many requests a scan may have under way; 0 if the files are on this machine.
  default int requestsAtOnce() {
    return 0;
  }

  /// Rows in all the files whose metadata could be read.
  default long rows() {
    return size().rows();
  }
}
