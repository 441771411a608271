package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Picks the overload of a plugin's function that a call means, and widens its arguments.
public final class PluginCalls {
  /// The order in which a number would rather be widened; REAL is last because it rounds most.
  private static final List<Kind> WIDENING =
      List.of(
          Kind.TINYINT,
          Kind.SMALLINT,
          Kind.INTEGER,
          Kind.BIGINT,
          Kind.DECIMAL,
          Kind.DOUBLE,
          Kind.REAL);

  private static final int NARROWED_LITERAL = 10;
  private static final int READ_FROM_TEXT = 20;
  private static final int IMPOSSIBLE = 1 << 20;

  private PluginCalls() {}

  /// The overload that converts least; of equals, one without varargs, and then the first.
  public static Expr resolve(List<InstalledFunction> overloads, List<Expr> args) {
    InstalledFunction best =
        overloads.stream()
            .filter(
                each ->
                    each.function().accepts(args.size())
                        && cost(each.function(), args) < IMPOSSIBLE)
            .min(
                Comparator.<InstalledFunction>comparingLong(each -> cost(each.function(), args))
                    .thenComparing(each -> each.function().isVarargs()))
            .orElseThrow(() -> mismatch(overloads, args));
    ScalarFunction function = best.function();
    List<Expr> coerced = new ArrayList<>();
    for (Expr arg : args) {
      coerced.add(Coercion.cast(arg, parameterType(function.argumentType(coerced.size()), arg)));
    }
    boolean nanos =
        coerced.stream()
            .anyMatch(arg -> arg.type().kind().isTimestamp() && arg.type().precision() == 9);
    DataType result =
        function.returnType() == SqlType.DECIMAL
            ? DataType.decimal(function.returnPrecision(), function.returnScale())
            : flat(function.returnType(), nanos ? 9 : 6);
    return new Expr.Call(new PluginFunction(best), coerced, result);
  }

  /// Whether an argument of a user's function converts by itself. A literal also does when it keeps
  /// its value, so that `f(3)` can call a function of a SMALLINT.
  public static boolean accepts(DataType type, Expr arg) {
    return Coercion.accepts(type, arg)
        || (arg instanceof Expr.Literal
            && Coercion.comparing(List.of(arg, new Expr.Column(0, type)))
                .equals(Optional.of(type)));
  }

  private static long cost(ScalarFunction function, List<Expr> args) {
    long cost = 0;
    for (int i = 0; i < args.size(); i++) {
      cost += cost(args.get(i), parameterType(function.argumentType(i), args.get(i)));
    }
    return cost;
  }

  private static int cost(Expr arg, DataType type) {
    Kind from = arg.type().kind();
    if (!accepts(type, arg)) {
      return IMPOSSIBLE;
    }
    if (from == type.kind() || from == Kind.NULL) {
      return 0;
    }
    if (from == Kind.VARCHAR) {
      return READ_FROM_TEXT;
    }
    if (!Casts.isImplicit(arg.type(), type)) {
      return NARROWED_LITERAL;
    }
    return from.isNumeric()
        ? Math.abs(WIDENING.indexOf(type.kind()) - WIDENING.indexOf(from))
        : type.kind() == Kind.TIMESTAMP ? 1 : 2;
  }

  /// The SDK's DECIMAL and TIMESTAMP take any precision, so an argument keeps its own.
  private static DataType parameterType(SqlType declared, Expr arg) {
    Kind from = arg.type().kind();
    if (declared != SqlType.DECIMAL) {
      return flat(declared, from.isTimestamp() ? arg.type().precision() : 6);
    }
    return from.isInteger() || from == Kind.DECIMAL
        ? Types.asDecimal(arg.type())
        : Types.UNSIZED_DECIMAL;
  }

  private static DataType flat(SqlType type, int precision) {
    Kind kind = Kind.valueOf(type.name());
    return new DataType(kind, kind.isTimestamp() ? precision : 0, 0, List.of());
  }

  private static IsinglassException mismatch(List<InstalledFunction> overloads, List<Expr> args) {
    return new IsinglassException(
        ErrorCode.VALIDATION,
        "Cannot apply "
            + overloads.stream().map(Object::toString).collect(Collectors.joining(" or "))
            + " to "
            + args.stream()
                .map(arg -> arg.type().toString())
                .collect(Collectors.joining(", ", "(", ")")));
  }
}
