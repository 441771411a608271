package dev.isinglass.postgres.type;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TypeName;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.postgres.wire.FrontendMessage;
import dev.isinglass.postgres.wire.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Reads the values that a client binds, as parameters for the engine. Each becomes the literal
/// that one would write for it, and so prunes as that literal does.
public final class BoundValues {
  /// What a client gives as the type of a parameter that it leaves to the server.
  public static final int UNSPECIFIED = 0;

  private static final int UNKNOWN = 705;
  private static final int NOT_A_NUMBER = 0xC000;
  private static final int INFINITY = 0xD000;
  private static final int NEGATIVE_INFINITY = 0xF000;

  /// No number with more digits, in base 10,000, is worth reading: a DOUBLE has 17 in base 10.
  private static final int MOST_GROUPS = 500;

  private BoundValues() {}

  public static boolean isUnspecified(int oid) {
    return oid == UNSPECIFIED || oid == UNKNOWN;
  }

  /// NULL in a parameter's type. Empty for text, which takes the type that it meets.
  public static Optional<Expr.Literal> nullOf(int oid) {
    return PgType.withOid(oid)
        .filter(type -> type.engineType().kind() != Kind.VARCHAR || type.arrayOid() == oid)
        .map(
            type ->
                new Expr.Literal(
                    null,
                    type.oid() == oid ? type.engineType() : DataType.list(type.engineType())));
  }

  /// A value in text of a type that is not known here is passed on as that text.
  public static @Nullable Object read(int oid, boolean binary, @Nullable ByteBuffer bytes) {
    if (bytes == null) {
      return nullOf(oid).orElse(null);
    }
    PgType type = PgType.withOid(oid).orElse(null);
    if (type == null && binary && !isUnspecified(oid)) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "A parameter of the type %d cannot be read in binary".formatted(oid));
    }
    if (type == null) {
      return FrontendMessage.utf8(bytes);
    }
    boolean array = type.arrayOid() == oid;
    Object value;
    if (binary) {
      value = checkedBinary(type, array, bytes);
    } else {
      String text = FrontendMessage.utf8(bytes);
      value = array ? textArray(type, text) : text(type, text);
    }
    return value instanceof List<?> items && items.stream().allMatch(Objects::isNull)
        ? typedList(type, items)
        : value;
  }

  /// A list without a value to take its type from.
  private static Object typedList(PgType type, List<?> nulls) {
    return nulls.isEmpty()
        ? new Expr.Literal(List.of(), DataType.list(type.engineType()))
        : Collections.nCopies(nulls.size(), new Expr.Literal(null, type.engineType()));
  }

  private static Object text(PgType type, String text) {
    DataType target = type.engineType();
    if (target.kind() == Kind.VARCHAR) {
      return text;
    }
    if (type == PgType.NUMERIC && Coercion.exactType(text) == null) {
      target = DataType.DOUBLE;
    }
    // Unsized, as in `'…'::timestamp`, so that the value keeps all its digits.
    boolean sized = target.kind() != Kind.DECIMAL && !target.kind().isTimestamp();
    return Calls.cast(Exprs.text(text), new TypeName(target, TypeName.UNLIMITED, sized), false);
  }

  private static List<@Nullable Object> textArray(PgType type, String text) {
    List<@Nullable Object> values = new ArrayList<>();
    DataType texts = DataType.list(DataType.VARCHAR);
    for (Object item : (List<?>) Casts.convert(text, DataType.VARCHAR, texts)) {
      values.add(item == null ? null : text(type, (String) item));
    }
    return values;
  }

  private static Object checkedBinary(PgType type, boolean array, ByteBuffer bytes) {
    try {
      Object value = array ? binaryArray(type, bytes) : binary(type, bytes);
      if (!bytes.hasRemaining()) {
        return value;
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException _) {
      // Refused below.
    } catch (ArithmeticException | DateTimeException _) {
      throw SqlState.NUMERIC_VALUE_OUT_OF_RANGE.error(
          "A parameter of the type " + type.sqlName() + " is infinite or out of range");
    }
    throw SqlState.INVALID_BINARY_REPRESENTATION.error(
        "A parameter is not in the binary form of " + type.sqlName() + (array ? "[]" : ""));
  }

  private static Object binary(PgType type, ByteBuffer bytes) {
    DataType target = type.engineType();
    return switch (type) {
      case CHAR, NAME, TEXT, JSON, BPCHAR, VARCHAR -> FrontendMessage.utf8(bytes);
      case UUID -> new UUID(bytes.getLong(), bytes.getLong()).toString();
      case BOOL -> bytes.get() != 0;
      case BYTEA -> {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(copy);
        yield new Expr.Literal(copy, target);
      }
      case INT2 -> stored(target, bytes.getShort());
      case INT4 -> stored(target, bytes.getInt());
      case INT8 -> stored(target, bytes.getLong());
      case OID -> stored(target, Integer.toUnsignedLong(bytes.getInt()));
      case FLOAT4 -> new Expr.Literal((double) bytes.getFloat(), target);
      case FLOAT8 -> new Expr.Literal(bytes.getDouble(), target);
      case NUMERIC -> text(type, numeric(bytes));
      case DATE -> stored(target, date(bytes.getInt()));
      case TIME ->
          new Expr.Literal(
              LocalTime.ofNanoOfDay(Math.multiplyExact(bytes.getLong(), 1000)), target);
      case TIMESTAMP, TIMESTAMPTZ -> stored(target, timestamp(bytes.getLong()));
      case INTERVAL -> interval(bytes.getLong(), bytes.getInt(), bytes.getInt());
    };
  }

  private static Expr.Literal stored(DataType type, long value) {
    return new Expr.Literal(Values.box(type, value), type);
  }

  /// The smallest number stands for `-infinity`, and the largest overflows.
  private static int date(int days) {
    if (days == Integer.MIN_VALUE) {
      throw new ArithmeticException();
    }
    return Math.addExact(days, PgType.EPOCH_DAYS);
  }

  private static long timestamp(long micros) {
    if (micros == Long.MIN_VALUE) {
      throw new ArithmeticException();
    }
    return Math.addExact(micros, PgType.EPOCH_MICROS);
  }

  private static Expr.Literal interval(long micros, int days, int months) {
    if (months == 0) {
      return stored(
          DataType.INTERVAL,
          Math.addExact(micros, Math.multiplyExact(PgType.MICROS_PER_DAY, days)));
    }
    if (micros != 0 || days != 0) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "One interval holds either years and months, or days and less");
    }
    return stored(DataType.INTERVAL_MONTHS, months);
  }

  private static String numeric(ByteBuffer bytes) {
    int count = bytes.getChar();
    int weight = bytes.getShort();
    int sign = bytes.getChar();
    int scale = bytes.getChar();
    if (count > MOST_GROUPS || Math.abs(weight) > MOST_GROUPS || scale > MOST_GROUPS) {
      throw new ArithmeticException();
    }
    BigDecimal value = BigDecimal.ZERO;
    for (int index = 0; index < count; index++) {
      int group = Objects.checkIndex(bytes.getShort(), BinaryCells.GROUP);
      value = value.add(BigDecimal.valueOf(group, (index - weight) * BinaryCells.GROUP_DIGITS));
    }
    String digits = value.setScale(scale, RoundingMode.DOWN).toPlainString();
    return switch (sign) {
      case 0 -> digits;
      case BinaryCells.NEGATIVE -> "-" + digits;
      case NOT_A_NUMBER -> "NaN";
      case INFINITY -> "Infinity";
      case NEGATIVE_INFINITY -> "-Infinity";
      default -> throw new IllegalArgumentException();
    };
  }

  private static List<@Nullable Object> binaryArray(PgType type, ByteBuffer bytes) {
    int dimensions = bytes.getInt();
    bytes.getInt(); // Whether there are NULLs.
    if (bytes.getInt() != type.oid() || dimensions < 0) {
      throw new IllegalArgumentException();
    }
    if (dimensions > 1) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error("An array parameter has one dimension");
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (dimensions == 1) {
      int count = bytes.getInt();
      bytes.getInt(); // The first subscript.
      for (int index = 0; index < count; index++) {
        int length = bytes.getInt();
        values.add(
            length == -1
                ? null
                : checkedBinary(type, false, bytes.slice(bytes.position(), length)));
        bytes.position(bytes.position() + Math.max(length, 0));
      }
    }
    return values;
  }
}
