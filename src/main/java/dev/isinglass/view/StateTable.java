package dev.isinglass.view;

import dev.isinglass.column.Schema;
import dev.isinglass.storage.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A table whose rows are made from the engine's state when a query reads it, as those of
/// `information_schema` are. [Views#register] gives it to all queries.
///
/// @param name with its schema, as in `information_schema.tables`
/// @param parts asked once by a query that scans the table, with what that query can name
public record StateTable(String name, Schema schema, Function<Namespace, List<Part>> parts) {
  /// Rows that are made together, and only if the query's filter may match what is known of them.
  ///
  /// @param known by column, a value that all the rows have
  /// @param rows with values that are boxed as [Kind] says
  public record Part(Map<String, Object> known, Supplier<List<List<@Nullable Object>>> rows) {}

  /// A table whose rows are cheap to make.
  public static StateTable ofRows(
      String name, Schema schema, Function<Namespace, List<List<@Nullable Object>>> rows) {
    return new StateTable(
        name, schema, names -> List.of(new Part(Map.of(), () -> rows.apply(names))));
  }

  /// This table for one query, which need not be able to find it by its name.
  public Table open(Namespace names) {
    return new StateRows(this, names);
  }

  /// A row that may hold NULLs.
  public static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }
}
