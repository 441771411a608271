package dev.isinglass.storage.catalog;

import dev.isinglass.column.Schema;
import dev.isinglass.storage.Table;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/// Decides which names in different files, or in different structs, stand for one column.
///
/// Case is ignored, unless some file itself has two names that differ only in case: those are then
/// matched exactly everywhere.
final class ColumnNames {
  private final Set<String> caseSensitive = new HashSet<>();

  /// @param nameLists the names of each file, none with an exact repeat
  ColumnNames(Collection<List<String>> nameLists) {
    nameLists.forEach(names -> caseSensitive.addAll(twins(names)));
  }

  /// For files whose [#twins] are known.
  static ColumnNames ofTwins(Set<String> twins) {
    ColumnNames names = new ColumnNames(List.of());
    names.caseSensitive.addAll(twins);
    return names;
  }

  /// The names, [folded][#fold], of which one file has several spellings.
  static Set<String> twins(Collection<String> names) {
    Set<String> seen = new HashSet<>();
    return names.stream()
        .map(ColumnNames::fold)
        .filter(n -> !seen.add(n))
        .collect(Collectors.toSet());
  }

  /// Equal for the names of one column.
  String key(String name) {
    return caseSensitive.contains(fold(name)) ? name : fold(name);
  }

  /// The names, with `_1`, `_2`… added to repeats and to the name of the hidden column.
  static List<String> distinct(List<String> names) {
    return Schema.distinct(names, Set.of(Table.FILE_COLUMN));
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
