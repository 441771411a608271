package dev.isinglass.sql.algebra;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import java.math.BigDecimal;
import java.time.*;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Objects;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/// Converts constants to and from Calcite's literals, without rounding.
final class RexLiterals {
  static final ExactBuilder BUILDER = new ExactBuilder();

  private static final int LAST_YEAR = 9999;

  private RexLiterals() {}

  /// Null if Calcite has no literal that holds the value exactly.
  static @Nullable RexLiteral toRex(Expr.Literal literal) {
    DataType type = literal.type();
    return switch (literal.value()) {
      case null -> BUILDER.exact(null, type, SqlTypeName.NULL);
      case Boolean truth -> BUILDER.makeLiteral(truth);
      case Long integer -> BUILDER.exact(BigDecimal.valueOf(integer), type, SqlTypeName.DECIMAL);
      case BigDecimal decimal -> BUILDER.exact(decimal, type, SqlTypeName.DECIMAL);
      case Double number when Double.isFinite(number) && !number.equals(-0.0) ->
          BUILDER.exact(number, type, SqlTypeName.DOUBLE);
      case String text ->
          BUILDER.exact(
              new NlsString(text, "UTF-8", SqlCollation.IMPLICIT), type, SqlTypeName.CHAR);
      case byte[] bytes -> BUILDER.exact(new ByteString(bytes), type, SqlTypeName.BINARY);
      case LocalDate date when hasFourDigitYear(date) ->
          BUILDER.exact(new DateString(date.toString()), type, SqlTypeName.DATE);
      case LocalTime time ->
          BUILDER.exact(
              new TimeString(time.getHour(), time.getMinute(), time.getSecond())
                  .withNanos(time.getNano()),
              type,
              SqlTypeName.TIME);
      case LocalDateTime time -> timestamp(time, type, SqlTypeName.TIMESTAMP);
      case Instant instant ->
          timestamp(
              LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
              type,
              SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
      case Duration length ->
          BUILDER.exact(milliseconds(length), type, SqlTypeName.INTERVAL_DAY_SECOND);
      case Period months ->
          BUILDER.exact(
              BigDecimal.valueOf(months.toTotalMonths()), type, SqlTypeName.INTERVAL_MONTH);
      default -> null;
    };
  }

  static Expr.Literal toExpr(RexLiteral literal) {
    DataType type = RelTypes.toData(literal.getType());
    return new Expr.Literal(literal.isNull() ? null : value(literal, type), type);
  }

  private static Object value(RexLiteral literal, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> read(literal, Boolean.class);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> read(literal, BigDecimal.class).longValueExact();
      case REAL, DOUBLE -> read(literal, Double.class);
      case DECIMAL -> read(literal, BigDecimal.class).setScale(type.scale());
      case DATE -> LocalDate.parse(read(literal, DateString.class).toString());
      case TIME -> LocalTime.parse(read(literal, TimeString.class).toString());
      case TIMESTAMP -> dateTime(literal);
      case TIMESTAMP_TZ -> dateTime(literal).toInstant(ZoneOffset.UTC);
      case INTERVAL -> duration(read(literal, BigDecimal.class));
      case INTERVAL_MONTHS -> Period.ofMonths(read(literal, BigDecimal.class).intValueExact());
      case VARCHAR -> read(literal, String.class);
      case VARBINARY -> read(literal, byte[].class);
      case NULL, LIST, MAP, STRUCT -> throw new IllegalArgumentException("Literal " + literal);
    };
  }

  private static <T> T read(RexLiteral literal, Class<T> as) {
    return Objects.requireNonNull(literal.getValueAs(as));
  }

  private static LocalDateTime dateTime(RexLiteral literal) {
    return LocalDateTime.parse(read(literal, TimestampString.class).toString().replace(' ', 'T'));
  }

  private static @Nullable RexLiteral timestamp(
      LocalDateTime time, DataType type, SqlTypeName name) {
    if (!hasFourDigitYear(time.toLocalDate())) {
      return null;
    }
    TimestampString text =
        new TimestampString(
            time.getYear(),
            time.getMonthValue(),
            time.getDayOfMonth(),
            time.getHour(),
            time.getMinute(),
            time.getSecond());
    return BUILDER.exact(text.withNanos(time.getNano()), type, name);
  }

  private static boolean hasFourDigitYear(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= LAST_YEAR;
  }

  private static BigDecimal milliseconds(Duration length) {
    return BigDecimal.valueOf(length.toSeconds(), -3)
        .add(BigDecimal.valueOf(length.toNanosPart(), 6));
  }

  private static Duration duration(BigDecimal milliseconds) {
    BigDecimal[] parts = milliseconds.movePointLeft(3).divideAndRemainder(BigDecimal.ONE);
    return Duration.ofSeconds(
        parts[0].longValueExact(), parts[1].movePointRight(9).longValueExact());
  }

  /// Opens the one method of Calcite's builder that takes a value and its type as they are.
  static final class ExactBuilder extends RexBuilder {
    private ExactBuilder() {
      super(RelTypes.FACTORY);
    }

    private RexLiteral exact(@Nullable Comparable<?> value, DataType type, SqlTypeName name) {
      return makeLiteral(value, RelTypes.toRel(type), name);
    }
  }
}
