package dev.isinglass.column;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// The columns of a table, a plan node or a result. Names need not be distinct.
public record Schema(List<Field> fields) {
  public Schema {
    fields = List.copyOf(fields);
  }

  public static Schema of(Field... fields) {
    return new Schema(List.of(fields));
  }

  public int size() {
    return fields.size();
  }

  public String name(int column) {
    return fields.get(column).name();
  }

  public DataType type(int column) {
    return fields.get(column).type();
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  public List<DataType> types() {
    return fields.stream().map(Field::type).toList();
  }

  public Schema select(List<Integer> columns) {
    return new Schema(columns.stream().map(fields::get).toList());
  }

  public Schema concat(List<Field> more) {
    return new Schema(Stream.concat(fields.stream(), more.stream()).toList());
  }

  /// The names, with `_1`, `_2`… added to repeats and to those that are `reserved`.
  public static List<String> distinct(List<String> names, Set<String> reserved) {
    Set<String> written = new HashSet<>(names);
    Set<String> taken = new HashSet<>(reserved);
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
}
