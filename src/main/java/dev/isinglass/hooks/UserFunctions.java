package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.plugin.SqlBodiedFunction;
import java.util.List;
import java.util.Optional;

/// Types the users' SQL-bodied functions as SQL text would, so that a rule's call means the same.
public interface UserFunctions {
  /// A SQL-bodied function as an expression.
  ///
  /// @param value the result, over one [Expr.Column] for each parameter
  record Body(List<DataType> parameters, Expr value) {}

  /// Empty if the body cannot be written as one expression.
  Optional<Body> body(SqlBodiedFunction function);
}
