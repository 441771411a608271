package dev.isinglass.plugin;

import java.util.List;

/// A function whose body is a SQL expression over its arguments. The planner inlines it.
///
/// @param returnType a SQL type name, such as `DOUBLE` or `DECIMAL(10, 2)`
public record SqlBodiedFunction(
    String name, List<Argument> arguments, String returnType, String body, String description) {
  /// An argument, with the name of its SQL type.
  public record Argument(String name, String type) {}

  public SqlBodiedFunction {
    arguments = List.copyOf(arguments);
  }
}
