package dev.isinglass.column;

import java.util.List;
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
}
