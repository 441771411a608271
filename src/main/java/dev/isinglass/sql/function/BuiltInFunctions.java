package dev.isinglass.sql.function;

import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.expr.catalog.Shorthands;
import java.util.Collection;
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

  private static final List<Declaration> READERS =
      List.of(
          new Declaration("read_parquet(paths)", "The rows of Parquet files."),
          new Declaration("read_csv(paths [, option => value, …])", "The rows of CSV files."),
          new Declaration("read_arrow(paths)", "The rows of Arrow files."),
          new Declaration(
              "read_netcdf(paths [, option => value, …])", "The cells of NetCDF files."),
          new Declaration("read_zarr(paths [, option => value, …])", "The cells of Zarr stores."),
          new Declaration(
              "netcdf_variables(paths)", "The variables of NetCDF files or Zarr stores."),
          new Declaration(
              "netcdf_attributes(paths)", "The attributes of NetCDF files or Zarr stores."));

  private static final List<Entry> ENTRIES =
      Stream.of(
              entries(
                  Kind.SCALAR,
                  FunctionCatalog.functions().stream()
                      .filter(
                          function -> !TableFunctions.DEFINITIONS.contains(function.declaration()))
                      .map(DeclaredCallee::declaration)
                      .toList()),
              entries(Kind.SCALAR, Shorthands.definitions()),
              entries(Kind.SCALAR, CallBinder.SPECIAL),
              entries(Kind.SCALAR, Clocks.DEFINITIONS),
              entries(
                  Kind.AGGREGATE,
                  FunctionCatalog.aggregates().stream()
                      .map(AggregateFunction::declaration)
                      .toList()),
              entries(Kind.AGGREGATE, AggregateUse.SHORTHANDS),
              entries(Kind.AGGREGATE, List.of(AggregateBinder.GROUPING)),
              entries(Kind.WINDOW, WindowBinder.DEFINITIONS),
              entries(Kind.TABLE, TableFunctions.DEFINITIONS),
              entries(Kind.TABLE, READERS))
          .flatMap(entries -> entries)
          .sorted(Comparator.comparing(Entry::name))
          .toList();

  /// The names that an expression can call, in lower case.
  static final Set<String> CALLABLE =
      ENTRIES.stream()
          .filter(entry -> !READERS.contains(entry.definition))
          .flatMap(entry -> entry.definition.names().stream())
          .collect(Collectors.toUnmodifiableSet());

  private BuiltInFunctions() {}

  /// By name.
  public static List<Entry> all() {
    return ENTRIES;
  }

  private static Stream<Entry> entries(Kind kind, Collection<Declaration> definitions) {
    return definitions.stream()
        .filter(definition -> !definition.names().isEmpty())
        .map(definition -> new Entry(kind, definition));
  }
}
