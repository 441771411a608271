package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.plugin.SqlBodiedFunction;
import java.util.List;

/// Gives the typed bodies of SQL-bodied functions, so that hooks can call and recognise them.
@FunctionalInterface
public interface FunctionBodies {
  /// @param value the result, over one [Expr.Column] for each parameter
  record Body(List<DataType> parameters, Expr value) {}

  Body of(SqlBodiedFunction function);
}
