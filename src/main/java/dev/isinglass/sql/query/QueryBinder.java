package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Binds queries of every form: WITH, set operations, VALUES, and through [SelectBinder], SELECT.
final class QueryBinder {
  private QueryBinder() {}

  static BoundQuery bind(Environment environment, QuerySyntax query) {
    return environment.at(query, () -> bind(environment, query, List.of()));
  }

  /// @param order the ORDER BY that follows the query
  private static BoundQuery bind(
      Environment environment, QuerySyntax query, List<Syntax.Key> order) {
    environment.expansion().countQuery();
    return switch (query) {
      case QuerySyntax.With with -> bind(WithBinder.declare(environment, with), with.body(), order);
      case QuerySyntax.Select select -> SelectBinder.select(environment, select, order);
      case QuerySyntax _ when !order.isEmpty() ->
          SelectBinder.order(environment, bind(environment, query), order);
      case QuerySyntax.Sorted sorted ->
          new LimitBinder(environment, sorted)
              .apply(bind(environment, sorted.query(), sorted.keys()));
      case QuerySyntax.SetOperation operation -> SetOperationBinder.bind(environment, operation);
      case QuerySyntax.Values values -> values(environment, values);
    };
  }

  private static BoundQuery values(Environment environment, QuerySyntax.Values values) {
    Block block = new Block(environment, Scope.EMPTY, Clause.VALUES);
    List<List<Expr>> rows = new ArrayList<>();
    for (Syntax row : values.rows()) {
      rows.add(block.bindAll(row.fields()));
      checkWidth(environment, row, rows.getFirst(), rows.getLast());
    }
    List<DataType> types = commonTypes(rows);
    rows.replaceAll(
        row ->
            IntStream.range(0, row.size())
                .mapToObj(i -> Calls.cast(row.get(i), types.get(i)))
                .toList());
    List<String> names =
        IntStream.rangeClosed(1, types.size()).mapToObj(i -> "column" + i).toList();
    if (rows.stream().flatMap(List::stream).allMatch(Expr.Literal.class::isInstance)) {
      List<List<Expr.Literal>> constants =
          rows.stream().map(row -> row.stream().map(Expr.Literal.class::cast).toList()).toList();
      return BoundQuery.values(environment.workspace(), names, constants);
    }
    List<BoundQuery> inputs = new ArrayList<>();
    for (List<Expr> row : rows) {
      environment.expansion().countQuery();
      inputs.add(new Pipeline(block, FromClause.oneRow(environment).node()).select(row, names));
    }
    return inputs.size() == 1 ? inputs.getFirst() : SetOperationBinder.union(inputs);
  }

  static void checkWidth(Environment environment, Syntax at, List<?> first, List<?> row) {
    if (row.size() != first.size()) {
      throw environment.invalid(
          at, "This has " + row.size() + " columns, but the first has " + first.size());
    }
  }

  static List<DataType> commonTypes(List<List<Expr>> rows) {
    List<DataType> types = new ArrayList<>();
    for (int i = 0; i < rows.getFirst().size(); i++) {
      int column = i;
      List<Expr> values = rows.stream().map(row -> row.get(column)).toList();
      Optional<DataType> common = Coercion.common(values);
      if (common.isEmpty()) {
        List<DataType> mixed = values.stream().map(Expr::type).distinct().toList();
        throw new IsinglassException(
            ErrorCode.VALIDATION, "Column " + (i + 1) + " mixes the types " + mixed);
      }
      types.add(common.get());
    }
    return types;
  }
}
