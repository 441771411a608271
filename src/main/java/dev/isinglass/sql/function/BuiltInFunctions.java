package dev.isinglass.sql.function;

import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.PositionFunction;
import dev.isinglass.expr.catalog.Clocks;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.expr.catalog.Shorthands;
import dev.isinglass.storage.catalog.Formats;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Every function that SQL can call without a plugin. A name that is not listed here is unknown to
/// the binder.
public final class BuiltInFunctions {
  public enum Kind {
    SCALAR,
    AGGREGATE,
    WINDOW,
    /// Gives rows.
    TABLE
  }

  public record Entry(Kind kind, Declaration definition) {
    public String name() {
      return definition.names().getFirst();
    }
  }

  private static final List<Entry> ENTRIES =
      Stream.of(
              entries(
                  Kind.SCALAR,
                  FunctionCatalog.functions().stream()
                      .map(DeclaredCallee::declaration)
                      .filter(it -> !TableFunctions.DEFINITIONS.contains(it))),
              entries(Kind.SCALAR, Shorthands.definitions().stream()),
              entries(Kind.SCALAR, CallBinder.SPECIAL.stream()),
              entries(Kind.SCALAR, Clocks.DEFINITIONS.stream()),
              entries(
                  Kind.AGGREGATE,
                  FunctionCatalog.aggregates().stream().map(AggregateFunction::declaration)),
              entries(Kind.AGGREGATE, AggregateBinder.SHORTHANDS.stream()),
              entries(Kind.AGGREGATE, Stream.of(AggregateBinder.GROUPING)),
              entries(
                  Kind.WINDOW,
                  Stream.of(PositionFunction.values()).map(PositionFunction::declaration)),
              entries(Kind.TABLE, TableFunctions.DEFINITIONS.stream()),
              entries(Kind.TABLE, Formats.functions().stream()))
          .flatMap(entries -> entries)
          .sorted(Comparator.comparing(Entry::name))
          .toList();

  /// The names that an expression can call, in lower case.
  static final Set<String> CALLABLE =
      ENTRIES.stream()
          .flatMap(entry -> entry.definition.names().stream())
          .filter(name -> !TableFunctions.FORMATS.containsKey(name))
          .collect(Collectors.toUnmodifiableSet());

  private BuiltInFunctions() {}

  /// By name.
  public static List<Entry> all() {
    return ENTRIES;
  }

  private static Stream<Entry> entries(Kind kind, Stream<Declaration> definitions) {
    return definitions.filter(it -> !it.names().isEmpty()).map(it -> new Entry(kind, it));
  }
}
