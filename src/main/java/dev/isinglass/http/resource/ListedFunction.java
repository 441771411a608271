package dev.isinglass.http.resource;

import dev.isinglass.sql.function.BuiltInFunctions;
import java.util.List;

/// A built-in function, as the API lists it beside the users' own.
///
/// @param plugin always [#ORIGIN], since null stands for a SQL-bodied function
/// @param hooks none: the planner knows these functions itself
public record ListedFunction(
    String name,
    List<String> aliases,
    String description,
    BuiltInFunctions.Kind kind,
    String usage,
    List<String> hooks,
    String plugin) {
  /// No plugin can have this name.
  private static final String ORIGIN = "(built in)";

  static ListedFunction of(BuiltInFunctions.Entry entry) {
    List<String> names = entry.definition().names();
    return new ListedFunction(
        entry.name(),
        names.subList(1, names.size()),
        entry.definition().description(),
        entry.kind(),
        entry.definition().usage(),
        List.of(),
        ORIGIN);
  }
}
