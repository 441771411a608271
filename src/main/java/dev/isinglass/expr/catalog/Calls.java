package dev.isinglass.expr.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TypeName;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.text.TextFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/// Builds typed calls and casts. Text that cannot be read as the type it meets fails here, with its
/// position, whether or not a row would reach it.
public final class Calls {
  private static final ScopedValue<Boolean> WITHIN_TRY = ScopedValue.newInstance();

  private Calls() {}

  /// `TRY`, within which unreadable text is left to fail for the rows that reach it.
  public static Expr attempt(Supplier<List<Expr>> bindArguments) {
    return Builtin.TRY.call(ScopedValue.where(WITHIN_TRY, true).call(bindArguments::get));
  }

  public static Expr of(DeclaredCallee function, Expr... args) {
    return of(function, List.of(args));
  }

  public static Expr of(DeclaredCallee function, List<Expr> args) {
    return checked(function.call(args));
  }

  public static Expr checked(Expr call) {
    call.args().forEach(Calls::checkText);
    return call;
  }

  public static Expr not(Expr condition) {
    return of(Builtin.NOT, condition);
  }

  public static Expr cast(Expr value, DataType type) {
    return checkText(Coercion.cast(value, type));
  }

  /// A cast that the user wrote.
  public static Expr cast(Expr value, TypeName name, boolean nullOnFailure) {
    DataType type = resolve(value, name, nullOnFailure);
    Expr cast = nullOnFailure ? Coercion.tryCast(value, type) : cast(value, type);
    if (name.length() == TypeName.UNLIMITED) {
      return cast;
    }
    if (!type.kind().isTimestamp()) {
      return of(TextFunctions.SUBSTRING, cast, Exprs.number(1), Exprs.number(name.length()));
    }
    Duration unit = Duration.ofSeconds(1).dividedBy(Math.powExact(10L, name.length()));
    return of(
        TimeFunctions.DATE_BIN,
        new Expr.Literal(unit, DataType.INTERVAL),
        of(Builtin.ADD, cast, new Expr.Literal(unit.dividedBy(2), DataType.INTERVAL)));
  }

  /// `INTERVAL`, a bare `NUMERIC` and a bare `TIMESTAMP` each name a family of types, of which the
  /// value picks one.
  private static DataType resolve(Expr value, TypeName name, boolean nullOnFailure) {
    DataType type = name.type();
    Kind from = value.type().kind();
    if (!name.sized() && type.kind().isTimestamp()) {
      DataType fine =
          type.kind() == Kind.TIMESTAMP ? DataType.TIMESTAMP_NANOS : DataType.TIMESTAMP_TZ_NANOS;
      return value instanceof Expr.Literal(String text, DataType _) && needs(fine, text, type)
          ? fine
          : type;
    }
    if (!name.sized()
        && type.kind() == Kind.DECIMAL
        && (from.isInteger() || from == Kind.DECIMAL)) {
      return Types.asDecimal(value.type());
    }
    if (!name.sized() && value instanceof Expr.Literal(String text, DataType _)) {
      return Objects.requireNonNullElse(Coercion.exactType(text), type);
    }
    if (type.kind() != Kind.INTERVAL) {
      return type;
    }
    if (from == Kind.INTERVAL || from == Kind.INTERVAL_MONTHS) {
      return value.type();
    }
    if (!(value instanceof Expr.Literal(String text, DataType _))) {
      return type;
    }
    if (Casts.tryConvert(text, DataType.VARCHAR, type) != null) {
      return needs(DataType.INTERVAL_NANOS, text, type) ? DataType.INTERVAL_NANOS : type;
    }
    if (nullOnFailure
        || Casts.tryConvert(text, DataType.VARCHAR, DataType.INTERVAL_MONTHS) != null) {
      return DataType.INTERVAL_MONTHS;
    }
    throw new IsinglassException(
        ErrorCode.BAD_VALUE,
        "Cannot read this interval. Write it like '6 hours' or '1 year 2 months'; one interval"
            + " holds either years and months, or days and less");
  }

  /// Whether the text has digits that only the finer type keeps.
  private static boolean needs(DataType fine, String text, DataType coarse) {
    Object exact = Casts.tryConvert(text, DataType.VARCHAR, fine);
    return exact != null && !exact.equals(Casts.tryConvert(text, DataType.VARCHAR, coarse));
  }

  private static Expr checkText(Expr expr) {
    if (!WITHIN_TRY.isBound()
        && Exprs.isCall(expr, Builtin.CAST)
        && expr.args().getFirst() instanceof Expr.Literal(String text, DataType from)) {
      return new Expr.Literal(Casts.convert(text, from, expr.type()), expr.type());
    }
    return expr;
  }
}
