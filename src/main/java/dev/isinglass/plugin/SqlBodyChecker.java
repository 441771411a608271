package dev.isinglass.plugin;

/// The planner's judgement of a SQL-bodied function, which the registry cannot parse.
@FunctionalInterface
public interface SqlBodyChecker {
  /// Throws an `IsinglassException` unless the types exist and the body is valid, fits the return
  /// type and does not call itself.
  ///
  /// @param functions the registry as it would be, with `function` in it
  void check(SqlBodiedFunction function, Functions functions);
}
