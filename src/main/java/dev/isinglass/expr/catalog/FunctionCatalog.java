package dev.isinglass.expr.catalog;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Callee;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import dev.isinglass.expr.aggregate.StatisticalAggregates;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.expr.number.IntegerFunctions;
import dev.isinglass.expr.number.MathFunctions;
import dev.isinglass.expr.number.RoundingFunctions;
import dev.isinglass.expr.number.TrigonometricFunctions;
import dev.isinglass.expr.text.EncodingFunctions;
import dev.isinglass.expr.text.RegexFunctions;
import dev.isinglass.expr.text.TextFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import dev.isinglass.plugin.Functions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Every operator, function and aggregate that the engine runs; SQL can reach nothing else of its
/// own. A family is listed here once.
public final class FunctionCatalog {
  private static final List<DeclaredCallee> FUNCTIONS =
      Stream.of(
              List.of(Builtin.values()),
              RoundingFunctions.ALL,
              IntegerFunctions.ALL,
              MathFunctions.ALL,
              TrigonometricFunctions.ALL,
              TextFunctions.ALL,
              EncodingFunctions.ALL,
              RegexFunctions.ALL,
              TimeFunctions.ALL,
              NestedFunctions.ALL)
          .<DeclaredCallee>flatMap(List::stream)
          .toList();

  private static final List<AggregateFunction> AGGREGATES =
      Stream.of(GeneralAggregates.ALL, StatisticalAggregates.ALL, OrderedAggregates.ALL)
          .flatMap(List::stream)
          .toList();

  private static final Map<String, DeclaredCallee> FUNCTION_NAMES =
      byName(FUNCTIONS, DeclaredCallee::declaration);
  private static final Map<String, AggregateFunction> AGGREGATE_NAMES =
      byName(AGGREGATES, AggregateFunction::declaration);

  private FunctionCatalog() {}

  /// The operators and scalar functions.
  public static List<DeclaredCallee> functions() {
    return FUNCTIONS;
  }

  public static List<AggregateFunction> aggregates() {
    return AGGREGATES;
  }

  /// The function with this name or alias, in any case.
  public static Optional<DeclaredCallee> function(String name) {
    return Optional.ofNullable(FUNCTION_NAMES.get(name.toLowerCase(Locale.ROOT)));
  }

  /// The aggregate with this name or alias, in any case.
  public static Optional<AggregateFunction> aggregate(String name) {
    return Optional.ofNullable(AGGREGATE_NAMES.get(name.toLowerCase(Locale.ROOT)));
  }

  /// What has this [Callee#key], among the engine's own functions and those of the plugins.
  public static Optional<Callee> functionOfKey(String key, Functions plugins) {
    return Stream.<Callee>concat(
            FUNCTIONS.stream(), plugins.installed().stream().map(PluginFunction::new))
        .filter(function -> function.key().equals(key))
        .findFirst();
  }

  /// The aggregate with this [AggregateFunction#key].
  public static Optional<AggregateFunction> aggregateOfKey(String key) {
    return AGGREGATES.stream().filter(function -> function.key().equals(key)).findFirst();
  }

  /// Fails if two declarations claim one name.
  private static <F> Map<String, F> byName(
      List<F> functions, Function<F, Declaration> declaration) {
    return functions.stream()
        .flatMap(
            function ->
                declaration.apply(function).names().stream().map(name -> Map.entry(name, function)))
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
