package dev.isinglass.storage.catalog;

import dev.isinglass.storage.TableKey;
import dev.isinglass.storage.format.StorageFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What a query asked for: a table of the data folder, or a call of `read_…`.
///
/// @param format of all the files; null to go by each file's name
/// @param paths a table's file or folder, or the call's globs
record TableSource(
    String name, @Nullable StorageFormat format, List<String> paths, Map<String, String> options) {
  static TableSource ofTable(String name, String path) {
    return new TableSource(name, null, List.of(path), Map.of());
  }

  static TableSource ofCall(StorageFormat format, List<String> globs, Map<String, String> options) {
    String quoted =
        globs.stream()
            .map(glob -> "'" + glob.replace("'", "''") + "'")
            .collect(Collectors.joining(", "));
    String call =
        "%s(%s)"
            .formatted(Formats.functionOf(format), globs.size() == 1 ? quoted : "[" + quoted + "]");
    return new TableSource(call, format, List.copyOf(globs), Map.copyOf(options));
  }

  TableKey key() {
    return format == null
        ? new TableKey(name, List.of(), options)
        : new TableKey(format.name(), paths, options);
  }

  /// Whether a file of some format, in a folder that this names, is one of its files.
  boolean takes(StorageFormat found) {
    return format == null || format.equals(found) || format.alsoReads(found);
  }

  /// Text that is equal for equal sources, in any process.
  List<String> identity() {
    List<String> parts = new ArrayList<>(List.of(name, String.valueOf(paths.size())));
    parts.addAll(paths);
    new TreeMap<>(options).forEach((key, value) -> parts.addAll(List.of(key, value)));
    return parts;
  }
}
