package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Order;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Converts operands to the type that an operation needs. As in PostgreSQL, a text literal has no
/// type of its own: it becomes what it meets, so `time < '2020-01-03'` compares timestamps.
public final class Coercion {
  /// A DOUBLE tells apart all decimals of this many digits.
  private static final int DOUBLE_DIGITS = 15;

  private Coercion() {}

  /// Whether the argument converts without an explicit cast.
  public static boolean accepts(DataType type, Expr argument) {
    return Casts.isImplicit(argument.type(), type)
        || (isText(argument) && Casts.isAllowed(DataType.VARCHAR, type));
  }

  /// The value in another type: a literal if it is one that converts, else a `CAST`.
  ///
  /// @throws IsinglassException `VALIDATION`, if there is no such cast
  public static Expr cast(Expr value, DataType type) {
    return convert(Builtin.CAST, value, type);
  }

  /// As [#cast], for `TRY_CAST`.
  public static Expr tryCast(Expr value, DataType type) {
    return convert(Builtin.TRY_CAST, value, type);
  }

  /// The type of a result that may be any of these values, as in CASE, COALESCE and VALUES.
  public static Optional<DataType> common(List<Expr> values) {
    List<Expr> typed = values.stream().filter(value -> !isText(value)).toList();
    Optional<DataType> type =
        isRealWithLiterals(typed) ? Optional.of(DataType.REAL) : typeOf(typed);
    if (typed.size() == values.size()) {
      return type;
    }
    return type.map(found -> found.kind() == Kind.NULL ? DataType.VARCHAR : found)
        .filter(found -> Casts.isAllowed(DataType.VARCHAR, found));
  }

  /// The type in which these values are compared. Columns stay bare where every literal has an
  /// exact value in their type, and a literal that meets a REAL is rounded to REAL.
  public static Optional<DataType> comparing(List<Expr> values) {
    Optional<DataType> bare =
        typeOf(values.stream().filter(value -> !(value instanceof Expr.Literal)).toList());
    if (bare.isEmpty() || bare.get().kind() == Kind.NULL) {
      return common(values);
    }
    DataType type = bare.get();
    List<Expr> read = values.stream().map(value -> readAgainst(value, type)).toList();
    if (read.stream()
        .allMatch(value -> !(value instanceof Expr.Literal literal) || fits(literal, type))) {
      return bare;
    }
    // A literal beyond the range of nanoseconds is as far from every value in microseconds.
    return common(read)
        .map(
            found ->
                isNanos(found) && !allConvert(read, found) ? Types.timed(found.kind(), 6) : found);
  }

  /// Takes an exact cast off the column in a comparison with literals, where these have exact
  /// values in the column's type: a date compared with a timestamp at midnight is then compared
  /// with a date. Any other expression comes back as it is.
  public static Expr unwrapCast(Expr expr) {
    if (!(expr instanceof Expr.Call call)
        || !(call.function() instanceof Builtin operator)
        || !(operator.isComparison() || operator == Builtin.IN || operator == Builtin.BETWEEN)) {
      return expr;
    }
    List<Expr> varying =
        call.args().stream().filter(arg -> !(arg instanceof Expr.Literal)).toList();
    if (varying.size() != 1 || !Exprs.isCall(varying.getFirst(), Builtin.CAST)) {
      return expr;
    }
    Expr bare = varying.getFirst().args().getFirst();
    DataType type = bare.type();
    if (!Casts.isExact(type, varying.getFirst().type())
        || !call.args().stream()
            .allMatch(arg -> !(arg instanceof Expr.Literal literal) || isExactIn(literal, type))) {
      return expr;
    }
    return unwrapCast(
        call.withArgs(
            call.args().stream()
                .map(arg -> arg instanceof Expr.Literal ? cast(arg, type) : bare)
                .toList()));
  }

  /// The narrowest decimal type for the number in a text; null if there is no such number.
  public static @Nullable DataType exactType(String text) {
    return ValueParser.parse(text, DataType.decimal(1, 0)) instanceof BigDecimal number
            && Math.abs((long) number.scale()) <= DataType.MAX_DECIMAL_DIGITS
        ? Types.capped(
            Math.max(number.precision() - number.scale(), 0), Math.max(number.scale(), 0))
        : null;
  }

  public static boolean isText(Expr expr) {
    return expr instanceof Expr.Literal(String _, DataType _);
  }

  private static Expr convert(Builtin cast, Expr value, DataType type) {
    if (value.type().equals(type)) {
      return value;
    }
    if (!Casts.isAllowed(value.type(), type)) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "Cannot cast " + value.type() + " to " + type);
    }
    if (value instanceof Expr.Literal literal) {
      ParameterTypes.noteConversion(literal, type);
      Object converted = converted(literal, type);
      if (converted != null || literal.value() == null) {
        return new Expr.Literal(converted, type);
      }
    }
    return new Expr.Call(cast, List.of(value), type);
  }

  private static Optional<DataType> typeOf(List<Expr> values) {
    return Types.common(values.stream().map(Expr::type).toList());
  }

  private static boolean isRealWithLiterals(List<Expr> values) {
    return values.stream().anyMatch(value -> value.type().kind() == Kind.REAL)
        && values.stream()
            .allMatch(
                value ->
                    value.type().kind() == Kind.REAL
                        || (value instanceof Expr.Literal
                            && Casts.isImplicit(value.type(), DataType.REAL)));
  }

  /// Reads text without losing what the other side's type has no room for: the time of day against
  /// a date, or the decimals against an integer.
  private static Expr readAgainst(Expr value, DataType type) {
    if (!(value instanceof Expr.Literal(String text, DataType _))) {
      return value;
    }
    Kind kind = type.kind();
    if (kind.isInteger() || kind == Kind.DECIMAL) {
      DataType exact = exactType(text);
      return exact != null && ValueParser.parse(text, type) != null ? cast(value, exact) : value;
    }
    if (Types.isPointInTime(kind)) {
      Kind read = kind == Kind.DATE ? Kind.TIMESTAMP : kind;
      Object time = ValueParser.parse(text, Types.timed(read, 6));
      if (time != null) {
        boolean micros = time.equals(Casts.fit(time, Types.timed(read, 6)));
        return cast(value, Types.timed(read, micros ? 6 : 9));
      }
    }
    return value;
  }

  private static boolean fits(Expr.Literal literal, DataType type) {
    if (!(literal.value() instanceof Number number) || !type.kind().isNumeric()) {
      return isText(literal) ? Casts.isAllowed(DataType.VARCHAR, type) : isExactIn(literal, type);
    }
    if (type.kind().isFloat()) {
      // Beyond the range of REAL, rounding would turn a number into an infinity or a zero.
      return converted(literal, type) instanceof Double rounded
          && (rounded != 0 || number.doubleValue() == 0);
    }
    // Against a float, a long number would be compared after rounding, which merges neighbours.
    boolean merges =
        literal.type().kind().isFloat()
            && (type.kind() == Kind.DECIMAL
                ? type.precision() > DOUBLE_DIGITS
                : Math.abs(number.doubleValue()) >= 0x1p53);
    return !merges && isExactIn(literal, type);
  }

  private static boolean isExactIn(Expr.Literal literal, DataType type) {
    if (Types.common(literal.type(), type).isEmpty()) {
      return false;
    }
    Object converted = converted(literal, type);
    return converted == null
        ? literal.value() == null
        : Order.compareBoxed(Casts.tryConvert(converted, type, literal.type()), literal.value())
            == 0;
  }

  private static boolean allConvert(List<Expr> values, DataType type) {
    return values.stream()
        .allMatch(
            value ->
                !(value instanceof Expr.Literal literal)
                    || literal.value() == null
                    || converted(literal, type) != null);
  }

  private static boolean isNanos(DataType type) {
    return type.kind().isTimestamp() && type.precision() == 9;
  }

  private static @Nullable Object converted(Expr.Literal literal, DataType type) {
    Object value = literal.value();
    return value == null ? null : Casts.tryConvert(value, literal.type(), type);
  }
}
