package dev.isinglass.storage;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Names a table in plain text, so that a plan can be written down.
///
/// @param name the table's, or that of the format that a `read_…` call asks for
/// @param globs the call's; none for a table of the data folder
public record TableKey(String name, List<String> globs, Map<String, String> options) {
  public TableKey {
    globs = List.copyOf(globs);
    options = Map.copyOf(options);
  }

  /// The table as `tables` sees it; empty if it has none of this name.
  public Optional<Table> in(Tables tables) {
    return globs.isEmpty() ? tables.find(name) : Optional.of(tables.read(name, globs, options));
  }
}
