package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Types and builds the calls of operators. Text takes the type that it meets, and a comparison
/// keeps its column bare, so pass literals as literals where they are known.
final class OperatorCalls {
  private OperatorCalls() {}

  /// A negated number becomes a literal, and an `IN` with items that are not literals becomes an
  /// `OR`.
  static Expr of(Builtin function, List<Expr> args) {
    if (function == Builtin.CONCATENATE && args.size() == 2) {
      for (int side = 0; side < 2; side++) {
        if (isElementFor(args.get(side), args.get(1 - side).type())) {
          List<Expr> lists = new ArrayList<>(args);
          lists.set(side, Builtin.MAKE_LIST.call(args.get(side)));
          return function.call(lists);
        }
      }
    }
    List<Expr> given =
        function == Builtin.IN || function == Builtin.BETWEEN ? eachAgainstFirst(args) : args;
    Signature signature = function.declaration().resolve(given);
    List<Expr> coerced = signature.coerce(given);
    if (function == Builtin.NEGATE
        && coerced.getFirst() instanceof Expr.Literal(Number number, DataType type)) {
      Object negated = negate(number, type);
      if (negated != null) {
        return new Expr.Literal(negated, type);
      }
    }
    if (function == Builtin.IN
        && !coerced.stream().skip(1).allMatch(item -> item instanceof Expr.Literal)
        && !Exprs.isVolatile(args.getFirst())) {
      return Exprs.or(
          args.stream().skip(1).map(item -> Builtin.EQUAL.call(args.getFirst(), item)).toList());
    }
    return new Expr.Call(function, coerced, signature.result());
  }

  /// As in PostgreSQL, a NULL or a literal such as `'{1,2}'` beside a list is another list.
  private static boolean isElementFor(Expr value, DataType list) {
    return list.kind() == Kind.LIST
        && value.type().kind() != Kind.NULL
        && !(value instanceof Expr.Literal(String text, DataType _) && text.strip().startsWith("{"))
        && Types.common(list, value.type()).isEmpty()
        && Types.common(list.child(0), value.type()).isPresent();
  }

  /// Reads each literal as its own comparison would, so that 35.1 is rounded for a REAL even if
  /// another item is too large to be.
  private static List<Expr> eachAgainstFirst(List<Expr> args) {
    return args.stream()
        .map(
            arg ->
                arg instanceof Expr.Literal && !(args.getFirst() instanceof Expr.Literal)
                    ? Coercion.comparing(List.of(args.getFirst(), arg))
                        .map(type -> Coercion.cast(arg, type))
                        .orElse(arg)
                    : arg)
        .toList();
  }

  private static @Nullable Object negate(Number number, DataType type) {
    return switch (number) {
      case Long whole -> whole == ~Types.largest(type) ? null : -whole;
      case BigDecimal decimal -> decimal.negate();
      default -> -number.doubleValue();
    };
  }
}
