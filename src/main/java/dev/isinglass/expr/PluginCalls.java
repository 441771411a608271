package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Types and builds the calls of plugins' functions.
public final class PluginCalls {
  private PluginCalls() {}

  /// The coerced call of the overload that needs the fewest conversions, if any takes the
  // arguments.
  public static Optional<Expr> resolve(List<InstalledFunction> overloads, List<Expr> args) {
    return overloads.stream()
        .filter(overload -> accepts(overload.function(), args))
        .min(Comparator.comparingLong(overload -> conversions(overload.function(), args)))
        .map(overload -> call(overload, args));
  }

  /// A constant from a plugin, in the narrowest scale or time unit that holds it exactly.
  ///
  /// @throws IllegalArgumentException if the engine has no such value
  public static Expr.Literal literal(@Nullable Object value, SqlType type) {
    int nanos =
        value instanceof LocalDateTime time
            ? time.getNano()
            : value instanceof Instant instant ? instant.getNano() : 0;
    DataType engineType = dataType(type, DataType.MAX_DECIMAL_DIGITS, 0);
    if (nanos % 1000 != 0) {
      engineType = Types.timed(engineType.kind(), 9);
    } else if (value instanceof BigDecimal decimal) {
      int scale = Math.max(0, decimal.scale());
      engineType =
          DataType.decimal(Math.max(scale, decimal.precision() - decimal.scale() + scale), scale);
    }
    Object fitted = value == null ? null : Casts.fit(value, engineType);
    if (fitted == null && value != null) {
      throw new IllegalArgumentException(value + " is out of range for " + engineType);
    }
    return new Expr.Literal(fitted, engineType);
  }

  private static Expr call(InstalledFunction overload, List<Expr> args) {
    ScalarFunction function = overload.function();
    List<Expr> coerced =
        IntStream.range(0, args.size())
            .mapToObj(
                index ->
                    Coercion.cast(args.get(index), parameter(function, index, args.get(index))))
            .toList();
    return new Expr.PluginCall(
        overload,
        coerced,
        dataType(function.returnType(), function.returnPrecision(), function.returnScale()));
  }

  private static boolean accepts(ScalarFunction function, List<Expr> args) {
    return function.accepts(args.size())
        && IntStream.range(0, args.size())
            .allMatch(
                index ->
                    Coercion.accepts(parameter(function, index, args.get(index)), args.get(index)));
  }

  private static long conversions(ScalarFunction function, List<Expr> args) {
    return IntStream.range(0, args.size())
        .filter(
            index -> !parameter(function, index, args.get(index)).equals(args.get(index).type()))
        .count();
  }

  /// A decimal or timestamp argument keeps its own precision.
  private static DataType parameter(ScalarFunction function, int index, Expr argument) {
    DataType declared = dataType(function.argumentType(index), DataType.MAX_DECIMAL_DIGITS, 0);
    return declared.kind() == argument.type().kind() ? argument.type() : declared;
  }

  private static DataType dataType(SqlType type, int precision, int scale) {
    Kind kind = Kind.valueOf(type.name());
    if (kind == Kind.DECIMAL) {
      return DataType.decimal(precision, scale);
    }
    return kind.isTimestamp() ? Types.timed(kind, 6) : new DataType(kind, 0, 0, List.of());
  }
}
