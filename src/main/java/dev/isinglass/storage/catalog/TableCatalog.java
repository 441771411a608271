package dev.isinglass.storage.catalog;

import dev.isinglass.storage.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The tables of one data folder, for all queries and threads.
public final class TableCatalog {
  public TableCatalog(Path dataFolder, CatalogSettings settings) {}

  /// The tables for one query.
  ///
  /// @param skipDamaged leaves out the files whose metadata cannot be read, and lists them in
  ///     [Table#skipped]
  public Tables snapshot(boolean skipDamaged) {
    throw new UnsupportedOperationException();
  }

  /// The names of the tables, sorted, without opening any.
  public List<String> names() {
    throw new UnsupportedOperationException();
  }

  /// Empty if there is no such table. A table that cannot be read is described with its error.
  public Optional<TableInfo> describe(String name) {
    throw new UnsupportedOperationException();
  }
}
