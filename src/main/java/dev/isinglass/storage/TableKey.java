package dev.isinglass.storage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Names a table in plain text, so that a plan can be written down.
///
/// @param name the table's, or that of the format that a `read_…` call asks for
/// @param globs the call's; none for a table of the data folder
/// @param draws null unless the table is sampled
public record TableKey(
    String name, List<String> globs, Map<String, String> options, @Nullable Draws draws) {
  public TableKey(String name, List<String> globs, Map<String, String> options) {
    this(name, globs, options, null);
  }

  public TableKey {
    globs = List.copyOf(globs);
    options = Map.copyOf(options);
  }

  /// The table as `tables` sees it; empty if it has none of this name.
  public Optional<Table> in(Tables tables) {
    Optional<Table> table =
        globs.isEmpty() ? tables.find(name) : Optional.of(tables.read(name, globs, options));
    return draws == null ? table : table.flatMap(found -> found.with(draws));
  }
}
