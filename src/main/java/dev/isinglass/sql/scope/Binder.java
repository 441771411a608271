package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import org.apache.calcite.sql.SqlNode;

/// The way back to the top of SQL's grammar, in which expressions and queries hold one another.
public interface Binder {
  Expr expression(Block block, SqlNode node);

  BoundQuery query(Environment environment, SqlNode node);
}
