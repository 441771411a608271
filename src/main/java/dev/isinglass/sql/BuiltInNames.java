package dev.isinglass.sql;

import dev.isinglass.expr.AggregateFunction;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Shorthands;
import dev.isinglass.expr.Signatures;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Every name that SQL can call without a plugin, in lower case.
final class BuiltInNames {
  /// Words that the parser reads as syntax when a parenthesis follows them.
  private static final Set<String> SYNTAX =
      Set.of("array", "cube", "exists", "rollup", "row", "table", "values", "over", "filter");

  static final Set<String> CALLABLE =
      Stream.of(
              Stream.of(Builtin.values())
                  .flatMap(each -> Signatures.definition(each).names().stream()),
              Stream.of(AggregateFunction.values())
                  .flatMap(each -> Signatures.definition(each).names().stream()),
              CallBinder.SPECIAL.stream(),
              Clocks.NAMES.stream(),
              Shorthands.names().stream(),
              RowFunctions.LISTS.keySet().stream(),
              WindowBinder.POSITIONAL.keySet().stream(),
              Stream.of(AggregateBinder.MEDIAN, AggregateBinder.COUNT_IF))
          .flatMap(names -> names)
          .collect(Collectors.toUnmodifiableSet());

  static final Set<String> ALL =
      Stream.of(CALLABLE, SYNTAX, TableFunctions.FORMATS.keySet())
          .flatMap(Set::stream)
          .collect(Collectors.toUnmodifiableSet());

  private BuiltInNames() {}
}
