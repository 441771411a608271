package dev.isinglass.storage.catalog;

import dev.isinglass.storage.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// Decides which names in different files, or in different structs, stand for one column.
///
/// Case is ignored, unless some file itself has two names that differ only in case: those are then
/// matched exactly everywhere.
final class ColumnNames {
  private final Set<String> caseSensitive = new HashSet<>();

  /// @param nameLists the names of each file, none with an exact repeat
  ColumnNames(Collection<List<String>> nameLists) {
    for (List<String> names : nameLists) {
      Set<String> seen = new HashSet<>();
      names.stream().map(ColumnNames::fold).filter(n -> !seen.add(n)).forEach(caseSensitive::add);
    }
  }

  /// Equal for the names of one column.
  String key(String name) {
    return caseSensitive.contains(fold(name)) ? name : fold(name);
  }

  /// The names, with `_1`, `_2`… added to repeats and to the name of the hidden column.
  static List<String> distinct(List<String> names) {
    Set<String> written = new HashSet<>(names);
    Set<String> taken = new HashSet<>(Set.of(Table.FILE_COLUMN));
    Map<String, Integer> repeats = new HashMap<>();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      String chosen = name;
      while (!taken.add(chosen)) {
        do {
          chosen = name + "_" + repeats.merge(name, 1, Integer::sum);
        } while (written.contains(chosen));
      }
      distinct.add(chosen);
    }
    return distinct;
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
