package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Gives a key that a stored map repeats its last value, as Parquet prescribes. The key keeps its
/// first place.
final class MapKeys {
  private MapKeys() {}

  /// Whether the type is a map or holds one.
  static boolean occurIn(DataType type) {
    return type.kind() == Kind.MAP
        || type.children().stream().anyMatch(child -> occurIn(child.type()));
  }

  /// The source itself if no key repeats, and else the target, filled.
  ///
  /// @throws MalformedFileException if a key is NULL
  static Vector distinct(String column, Vector source, Vector target) {
    DataType type = source.type();
    boolean repeats = false;
    for (int row = 0; row < source.size() && !repeats; row++) {
      Object value = Values.get(source, row);
      repeats = !Objects.equals(distinct(column, type.kind(), type, value), value);
    }
    if (!repeats) {
      return source;
    }
    target.clear();
    for (int row = 0; row < source.size(); row++) {
      Values.append(target, distinct(column, type.kind(), type, Values.get(source, row)));
    }
    return target;
  }

  /// The same object if no key repeats.
  ///
  /// @param kind the type's, except that an entry of a map is a struct of the map's children
  private static @Nullable Object distinct(
      String column, Kind kind, DataType type, @Nullable Object value) {
    if (!(value instanceof List<?> stored)) {
      return value;
    }
    List<?> parts = kind == Kind.MAP ? lastEntries(column, stored) : stored;
    List<@Nullable Object> changed = null;
    for (int index = 0; index < parts.size(); index++) {
      DataType partType = kind == Kind.MAP ? type : type.child(kind == Kind.LIST ? 0 : index);
      Object part = parts.get(index);
      Object result =
          distinct(column, kind == Kind.MAP ? Kind.STRUCT : partType.kind(), partType, part);
      if (!Objects.equals(result, part)) {
        changed = changed == null ? new ArrayList<>(parts) : changed;
        changed.set(index, result);
      }
    }
    return changed == null ? parts : changed;
  }

  private static List<?> lastEntries(String column, List<?> entries) {
    Map<Object, Integer> places = new TreeMap<>(Order::compareBoxed);
    List<Object> kept = new ArrayList<>(entries.size());
    for (Object entry : entries) {
      if (!(entry instanceof List<?> pair) || pair.getFirst() == null) {
        throw new MalformedFileException("column " + column + " has a NULL map key");
      }
      Integer place = places.putIfAbsent(pair.getFirst(), kept.size());
      if (place == null) {
        kept.add(pair);
      } else {
        kept.set(place, pair);
      }
    }
    return kept.size() == entries.size() ? entries : kept;
  }
}
