package dev.isinglass.storage;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The tables as one query sees them: asking twice gives the same files.
public interface Tables {
  /// The names of the tables in the data folder, without opening any.
  List<String> names();

  /// Matches without regard to case, an exact match first.
  ///
  /// @throws IsinglassException `BAD_FILE`, if no schema can be made of the table's files, or
  ///     `VALIDATION`, if the name is that of a file of no known format
  Optional<Table> find(String name);

  /// The table behind `read_parquet` or one of its kin.
  ///
  /// @param format the name of a registered format
  /// @param options named arguments, with lower-case names and the values as text
  /// @throws IsinglassException `FORBIDDEN_PATH`, `BAD_FILE`, or `VALIDATION` if nothing matches
  Table read(String format, List<String> globs, Map<String, String> options);

  /// A name that stands for a query.
  record ViewText(String name, String query) {}

  /// The view of this name, which hides a table of the same. A materialized view is a table.
  default Optional<ViewText> view(String name) {
    return Optional.empty();
  }

  /// The comments on the columns of a table or view, by the columns' names.
  default Map<String, String> columnComments(String name) {
    return Map.of();
  }
}
