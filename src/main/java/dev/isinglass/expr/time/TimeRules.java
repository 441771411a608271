package dev.isinglass.expr.time;

import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.accepting;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.ParameterTypes;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.Types;
import dev.isinglass.expr.ValueText;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The signatures of the functions of dates and times.
final class TimeRules {
  private TimeRules() {}

  static @Nullable Signature extract(List<Expr> args) {
    TimeField field = field(args.get(0));
    DataType type = timeType(args.get(1));
    return field.appliesTo(type.kind()) ? Signature.of(field.type(), VARCHAR, type) : null;
  }

  static @Nullable Signature dateTrunc(List<Expr> args) {
    DataType type = timestampType(args.get(1));
    return unit(args.get(0)).isUnit() && type.kind().isTimestamp()
        ? Signature.of(type, VARCHAR, type)
        : null;
  }

  static @Nullable Signature dateBin(List<Expr> args) {
    DataType found =
        Coercion.common(args.subList(1, args.size()))
            .filter(type -> type.kind().isTimestamp())
            .orElse(
                args.stream().skip(1).anyMatch(TimeRules::hasOffset)
                    ? DataType.TIMESTAMP_TZ
                    : DataType.TIMESTAMP);
    int precision = Math.max(found.precision(), args.getFirst().type().precision());
    DataType type = Types.timed(found.kind(), precision);
    return TypeRule.optional(2, type, Types.timed(Kind.INTERVAL, precision), type, type)
        .match(args);
  }

  /// As in PostgreSQL, a text literal is an instant.
  static @Nullable Signature atTimeZone(List<Expr> args) {
    DataType type =
        Coercion.isText(args.get(1)) ? DataType.TIMESTAMP_TZ : timestampType(args.get(1));
    Kind other = type.kind() == Kind.TIMESTAMP ? Kind.TIMESTAMP_TZ : Kind.TIMESTAMP;
    return type.kind().isTimestamp()
        ? accepting(args, Types.timed(other, type.precision()), VARCHAR, type)
        : null;
  }

  static @Nullable Signature toChar(List<Expr> args) {
    DataType type = timeType(args.getFirst());
    return Types.isPointInTime(type.kind()) || type.kind() == Kind.TIME || type.kind().isNumeric()
        ? accepting(args, VARCHAR, type, VARCHAR)
        : null;
  }

  static @Nullable Signature agePart(List<Expr> args) {
    DataType later = timestampType(args.get(1));
    DataType earlier = timestampType(args.get(2));
    TimeField field = unit(args.getFirst());
    if (!EnumSet.of(
            TimeField.YEAR, TimeField.MONTH, TimeField.DAY, TimeField.HOUR, TimeField.MINUTE)
        .contains(field)) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "An age has the fields year, month, day, hour and minute; for others, subtract the"
              + " times");
    }
    return later.kind().isTimestamp() && earlier.kind().isTimestamp()
        ? Signature.of(DataType.BIGINT, VARCHAR, later, earlier)
        : null;
  }

  /// A field that has no bearing on the result's type, so that any will do to describe a statement.
  static TimeField unit(Expr name) {
    return ParameterTypes.standsIn(name, VARCHAR) ? TimeField.DAY : field(name);
  }

  private static TimeField field(Expr name) {
    if (!(name instanceof Expr.Literal(String text, DataType _))) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "A date or time field must be a text literal, such as 'day'");
    }
    return TimeField.find(text)
        .orElseThrow(
            () ->
                new IsinglassException(
                    ErrorCode.VALIDATION,
                    ValueText.quoteBriefly(text)
                        + " is no date or time field; the fields are "
                        + Stream.of(TimeField.values())
                            .map(TimeField::sqlName)
                            .collect(Collectors.joining(", "))));
  }

  /// Whether it is a text literal that, read without its time zone, would be another instant.
  private static boolean hasOffset(Expr arg) {
    return Coercion.isText(arg)
        && Coercion.cast(arg, DataType.TIMESTAMP_TZ) instanceof Expr.Literal instant
        && !instant.equals(
            Coercion.cast(Coercion.cast(arg, DataType.TIMESTAMP), DataType.TIMESTAMP_TZ));
  }

  private static DataType timeType(Expr arg) {
    if (hasOffset(arg)) {
      return DataType.TIMESTAMP_TZ;
    }
    return arg.type().kind() == Kind.NULL || Coercion.isText(arg) ? DataType.TIMESTAMP : arg.type();
  }

  private static DataType timestampType(Expr arg) {
    return arg.type().kind() == Kind.DATE ? DataType.TIMESTAMP : timeType(arg);
  }
}
