package dev.isinglass.expr;

import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.accepting;
import static dev.isinglass.expr.TypeRule.uniform;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The signatures that follow from their arguments' types, arithmetic aside.
final class GenericRules {
  private GenericRules() {}

  static @Nullable Signature logical(List<Expr> args) {
    return args.stream().allMatch(arg -> Coercion.accepts(BOOLEAN, arg))
        ? uniform(args, BOOLEAN, BOOLEAN)
        : null;
  }

  static @Nullable Signature comparison(List<Expr> args) {
    return Coercion.comparing(args).map(type -> uniform(args, type, BOOLEAN)).orElse(null);
  }

  static @Nullable Signature nullIf(List<Expr> args) {
    return Coercion.comparing(args).map(type -> uniform(args, type, type)).orElse(null);
  }

  static @Nullable Signature anyOf(List<Expr> args) {
    return Coercion.common(args).map(type -> uniform(args, type, type)).orElse(null);
  }

  static @Nullable Signature choice(List<Expr> args) {
    int last = args.size() - 1;
    List<Expr> results =
        IntStream.rangeClosed(0, last)
            .filter(i -> i % 2 == 1 || i == last)
            .mapToObj(args::get)
            .toList();
    DataType type = Coercion.common(results).orElse(null);
    if (type == null || last % 2 == 1) {
      return null;
    }
    DataType[] parameters = new DataType[args.size()];
    Arrays.setAll(parameters, i -> i % 2 == 1 || i == last ? type : BOOLEAN);
    return accepting(args, type, parameters);
  }

  /// `||` joins lists, binary strings, or text with any flat value.
  static @Nullable Signature concatenation(List<Expr> args) {
    DataType common = Coercion.common(args).orElse(DataType.NULL);
    if (common.kind() == Kind.LIST || common.kind() == Kind.VARBINARY) {
      return uniform(args, common, common);
    }
    boolean text =
        args.stream().anyMatch(arg -> Coercion.accepts(VARCHAR, arg))
            && args.stream().noneMatch(arg -> arg.type().kind().isNested());
    return text ? asText(args) : null;
  }

  static Signature asText(List<Expr> args) {
    return uniform(args, VARCHAR, VARCHAR);
  }

  static @Nullable Signature extract(List<Expr> args) {
    TimeField field = field(args.get(0));
    DataType type = timeType(args.get(1));
    return field.appliesTo(type.kind()) ? Signature.of(field.type(), VARCHAR, type) : null;
  }

  static @Nullable Signature dateTrunc(List<Expr> args) {
    DataType type = timestampType(args.get(1));
    return field(args.get(0)).isUnit() && type.kind().isTimestamp()
        ? Signature.of(type, VARCHAR, type)
        : null;
  }

  static @Nullable Signature dateBin(List<Expr> args) {
    DataType found =
        Coercion.common(args.subList(1, args.size()))
            .filter(type -> type.kind().isTimestamp())
            .orElse(DataType.TIMESTAMP);
    int precision = Math.max(found.precision(), args.getFirst().type().precision());
    DataType type = Types.timed(found.kind(), precision);
    return TypeRule.optional(2, type, Types.timed(Kind.INTERVAL, precision), type, type)
        .match(args);
  }

  static @Nullable Signature atTimeZone(List<Expr> args) {
    DataType type = timestampType(args.get(1));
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
    TimeField field = field(args.getFirst());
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

  /// Integers or decimals, or times with an interval for a step.
  static @Nullable Signature series(List<Expr> args) {
    DataType number = Coercion.common(args).orElse(VARCHAR);
    if (number.kind().isInteger() || number.kind() == Kind.DECIMAL) {
      return uniform(args, number, DataType.list(number));
    }
    DataType time =
        Coercion.common(args.subList(0, 2))
            .filter(type -> type.kind().isTimestamp())
            .orElse(DataType.TIMESTAMP);
    Expr step = args.getLast();
    boolean months =
        step.type().kind() == Kind.INTERVAL_MONTHS
            || (step instanceof Expr.Literal(String text, DataType from)
                && Casts.tryConvert(text, from, DataType.INTERVAL_MONTHS) != null);
    DataType interval =
        months ? DataType.INTERVAL_MONTHS : Types.timed(Kind.INTERVAL, time.precision());
    return TypeRule.fixed(DataType.list(time), time, time, interval).match(args);
  }

  static TimeField field(Expr name) {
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

  private static DataType timeType(Expr arg) {
    return arg.type().kind() == Kind.NULL || Coercion.isText(arg) ? DataType.TIMESTAMP : arg.type();
  }

  private static DataType timestampType(Expr arg) {
    return arg.type().kind() == Kind.DATE ? DataType.TIMESTAMP : timeType(arg);
  }
}
