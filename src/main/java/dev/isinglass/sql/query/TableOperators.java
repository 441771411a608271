package dev.isinglass.sql.query;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.parser.TableOperator;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.Scope;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/// Binds PIVOT, UNPIVOT, TABLESAMPLE and SUMMARIZE.
final class TableOperators {
  private TableOperators() {}

  static boolean isOne(Environment environment, SqlNode node) {
    return node instanceof SqlSelect select && operator(environment, select) != null;
  }

  /// As an item of FROM. A sample keeps its source's alias and hidden columns.
  static FromClause bind(Environment environment, SqlSelect select) {
    environment.expansion().countQuery();
    FromClause source = FromBinder.bind(environment, select.getFrom());
    environment.expansion().countColumns(source.width());
    SqlCall call = (SqlCall) Objects.requireNonNull(select.getWhere());
    Block block = new Block(environment, source, Block.Clause.FROM);
    return environment.at(
        call,
        () ->
            switch (Objects.requireNonNull(operator(environment, select))) {
              case TableOperator.Pivot pivot ->
                  FromClause.of("", new PivotBinder(block, source, call).bind(pivot));
              case TableOperator.Unpivot unpivot ->
                  FromClause.of("", new UnpivotBinder(block, source, call).bind(unpivot));
              case TableOperator.TableSample sample ->
                  new SampleBinder(environment, source, call).bind(sample);
              case TableOperator.Summarize _ ->
                  FromClause.of("", SummaryBinder.bind(environment, source, call));
            });
  }

  static BoundQuery query(Environment environment, SqlSelect select) {
    FromClause result = bind(environment, select);
    List<Scope.Entry> columns = result.scope().star();
    return new BoundQuery(
        result.rows().project(columns.stream().map(Scope.Entry::value).toList()),
        columns.stream().map(Scope.Entry::name).toList());
  }

  /// The fields of `(a, b)`, or else the node itself.
  static List<SqlNode> fields(SqlNode node) {
    return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  /// The value of an expression that reads no row.
  static Expr.Literal constant(Environment environment, SqlNode node, String what) {
    Expr value =
        new Block(environment, FromClause.oneRow(environment), Block.Clause.FROM).bind(node);
    if (Exprs.columns(value).isEmpty()
        && environment.workspace().folder().fold(value) instanceof Expr.Literal literal) {
      return literal;
    }
    throw environment.invalid(node, what + " must be a constant");
  }

  private static @Nullable TableOperator operator(Environment environment, SqlSelect select) {
    return select.getWhere() instanceof SqlCall call
            && environment.sql().mark(call.getOperator().getName()) instanceof TableOperator found
        ? found
        : null;
  }
}
