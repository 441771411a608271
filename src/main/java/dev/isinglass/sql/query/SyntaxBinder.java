package dev.isinglass.sql.query;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.expression.ExpressionBinder;
import dev.isinglass.sql.scope.Binder;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import org.apache.calcite.sql.SqlNode;

/// Sends each node to the binder of its form.
final class SyntaxBinder implements Binder {
  @Override
  public Expr expression(Block block, SqlNode node) {
    return ExpressionBinder.bind(block, node);
  }

  @Override
  public BoundQuery query(Environment environment, SqlNode node) {
    return QueryBinder.bind(environment, node);
  }
}
