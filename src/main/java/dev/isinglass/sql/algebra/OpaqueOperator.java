package dev.isinglass.sql.algebra;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import org.jspecify.annotations.Nullable;

/// An operator whose meaning Calcite does not know, so that none of its rules can apply another.
/// It tells Calcite only its result type, its volatility and whether NULL in gives NULL out.
final class OpaqueOperator extends SqlFunction {

  /// The call without its arguments, or a constant that no Calcite literal can hold.
  private final Expr template;

  OpaqueOperator(Expr expr) {
    super(
        name(expr),
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type(expr)),
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.template = expr.withArgs(List.of());
  }

  RelDataType type() {
    return type(template);
  }

  /// An aggregate's filter must be a column that Calcite knows is never NULL.
  private static RelDataType type(Expr expr) {
    RelDataType type = RelTypes.toRel(expr.type());
    return Exprs.isCall(expr, Builtin.IS_TRUE)
        ? RelTypes.FACTORY.createTypeWithNullability(type, false)
        : type;
  }

  Expr apply(List<Expr> args) {
    return template.withArgs(args);
  }

  @Override
  public boolean isDeterministic() {
    return !Exprs.isVolatile(template);
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    boolean strict = template instanceof Expr.Call call && isStrict(call);
    return () -> strict ? Strong.Policy.ANY : Strong.Policy.AS_IS;
  }

  private static boolean isStrict(Expr.Call call) {
    List<Expr> two = List.of(Expr.TRUE, Expr.FALSE);
    return call.function()
        .strictArguments(new Expr.Call(call.function(), two, call.type()))
        .equals(two);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OpaqueOperator that && template.equals(that.template);
  }

  @Override
  public int hashCode() {
    return template.hashCode();
  }

  /// Calcite compares some nodes by their text, so a cast's name holds its type.
  private static String name(Expr expr) {
    return switch (expr) {
      case Expr.Call(Builtin function, _, DataType type)
          when function == Builtin.CAST || function == Builtin.TRY_CAST ->
          function + "<" + type + ">";
      case Expr.Call call -> call.function().key().toUpperCase(Locale.ROOT);
      case Expr.Column _, Expr.Literal _ -> expr.toString();
    };
  }
}
