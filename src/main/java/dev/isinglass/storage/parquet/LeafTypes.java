package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.parquet.Leaf.Conversion;
import dev.isinglass.storage.parquet.Leaf.Reading;
import java.util.Optional;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// The SQL type of a primitive column. An annotation that is unknown, or that does not suit the
/// physical type, leaves the physical type as it is, and its bounds unused.
final class LeafTypes {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private LeafTypes() {}

  /// The old and the new annotations in one vocabulary.
  private sealed interface Meaning {}

  private enum Simple implements Meaning {
    NONE,
    /// A geometry, or an annotation newer than this code.
    OPAQUE,
    NULL,
    TEXT,
    DATE,
    UUID,
    FLOAT16,
    INTERVAL
  }

  private record Int(int bits, boolean signed) implements Meaning {}

  private record Decimal(int precision, int scale) implements Meaning {}

  private record Time(long unitsPerSecond) implements Meaning {}

  private record Timestamp(long unitsPerSecond, boolean utc) implements Meaning {}

  static int width(SchemaElement element) {
    return switch (element.type) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> {
        if (element.type_length <= 0) {
          throw new MalformedFileException("has a fixed length of " + element.type_length);
        }
        yield element.type_length;
      }
    };
  }

  /// @throws MalformedFileException if no SQL type holds the values
  static Reading reading(SchemaElement element, int leaf, ReadOptions options, WriterNotes notes) {
    String problem = notes.unreadable().get(leaf);
    if (problem != null) {
      throw new MalformedFileException(problem);
    }
    Meaning meaning = meaning(element);
    if (meaning == Simple.NULL) {
      return new Reading(DataType.NULL, Conversion.NONE);
    }
    Reading reading =
        switch (element.type) {
          case BOOLEAN -> new Reading(DataType.BOOLEAN, Conversion.BOOLEAN);
          case INT32 -> int32(meaning);
          case INT64 -> int64(meaning);
          // Spark has no nanoseconds to lose, and often writes the years 1 and 9999.
          case INT96 ->
              new Reading(
                  options.int96AsMicros() || notes.bySpark()
                      ? DataType.TIMESTAMP
                      : DataType.TIMESTAMP_NANOS,
                  Conversion.INT96);
          case FLOAT -> copy(DataType.REAL);
          case DOUBLE -> copy(DataType.DOUBLE);
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(element, meaning, options);
        };
    return Optional.ofNullable(notes.intervalUnits().get(IntervalColumns.key(leaf)))
        .flatMap(IntervalColumns::reading)
        .filter(interval -> interval.type().layout() == reading.type().layout())
        .filter(_ -> mayBeInterval(meaning, reading))
        .orElse(
            new Reading(
                reading.type(),
                reading.conversion(),
                reading.factor(),
                suits(meaning, element),
                calendar(reading, notes)));
  }

  private static boolean mayBeInterval(Meaning meaning, Reading reading) {
    return meaning == Simple.NONE
        ? reading.type().kind().isInteger()
        : meaning.equals(new Time(MICROS_PER_SECOND))
            && reading.conversion() == Conversion.SCALED_INT64;
  }

  /// Whether the annotation is one that the column is read by, and so its order is known.
  private static boolean suits(Meaning meaning, SchemaElement element) {
    boolean integer = element.type == Type.INT32 || element.type == Type.INT64;
    boolean bytes = element.type == Type.BYTE_ARRAY || element.type == Type.FIXED_LEN_BYTE_ARRAY;
    return switch (meaning) {
      case Int _, Time _, Timestamp _ -> integer;
      case Decimal _ -> integer || bytes;
      case Simple simple ->
          switch (simple) {
            case NONE -> true;
            case OPAQUE, NULL, INTERVAL -> false;
            case TEXT -> bytes;
            case DATE -> integer;
            case UUID -> width(element) == 16;
            case FLOAT16 -> width(element) == 2;
          };
    };
  }

  /// Spark never used its old calendar for timestamps without a time zone.
  private static @Nullable HybridCalendar calendar(Reading reading, WriterNotes notes) {
    if (reading.conversion() == Conversion.INT96) {
      return notes.int96Calendar();
    }
    return reading.type().equals(DataType.DATE) || reading.type().equals(DataType.TIMESTAMP_TZ)
        ? notes.dateCalendar()
        : null;
  }

  private static Reading int32(Meaning meaning) {
    return switch (meaning) {
      case Int(int bits, boolean signed) when signed ->
          copy(bits == 8 ? DataType.TINYINT : bits == 16 ? DataType.SMALLINT : DataType.INTEGER);
      case Int(int bits, _) when bits == 8 || bits == 16 ->
          new Reading(bits == 8 ? DataType.SMALLINT : DataType.INTEGER, Conversion.UNSIGNED_SMALL);
      case Int _ -> new Reading(DataType.BIGINT, Conversion.UNSIGNED_INT32);
      case Decimal decimal -> new Reading(shortDecimal(decimal), Conversion.SCALED_INT32);
      case Time(long units) ->
          new Reading(DataType.TIME, Conversion.SCALED_INT32, NANOS_PER_SECOND / units);
      case Simple _, Timestamp _ -> copy(meaning == Simple.DATE ? DataType.DATE : DataType.INTEGER);
    };
  }

  private static Reading int64(Meaning meaning) {
    return switch (meaning) {
      case Int(_, boolean signed) when !signed ->
          new Reading(DataType.decimal(20, 0), Conversion.UNSIGNED_INT64);
      case Decimal decimal -> copy(shortDecimal(decimal));
      case Time(long units) -> scaled(DataType.TIME, NANOS_PER_SECOND / units);
      case Timestamp(long units, boolean utc) when units == NANOS_PER_SECOND ->
          copy(utc ? DataType.TIMESTAMP_TZ_NANOS : DataType.TIMESTAMP_NANOS);
      case Timestamp(long units, boolean utc) ->
          scaled(utc ? DataType.TIMESTAMP_TZ : DataType.TIMESTAMP, MICROS_PER_SECOND / units);
      case Simple _, Int _ -> copy(DataType.BIGINT);
    };
  }

  private static Reading bytes(SchemaElement element, Meaning meaning, ReadOptions options) {
    if (meaning instanceof Decimal decimal) {
      return new Reading(decimal(decimal), Conversion.DECIMAL_BYTES);
    }
    int width = width(element);
    if (meaning == Simple.UUID && width == 16) {
      return new Reading(DataType.VARCHAR, Conversion.UUID);
    }
    if (meaning == Simple.FLOAT16 && width == 2) {
      return new Reading(DataType.REAL, Conversion.FLOAT16);
    }
    if (meaning == Simple.INTERVAL && width == 12) {
      return new Reading(DataType.INTERVAL, Conversion.INTERVAL);
    }
    boolean text =
        meaning == Simple.TEXT
            ? !options.stringAsBinary()
            : options.binaryAsString() && element.type == Type.BYTE_ARRAY;
    return new Reading(text ? DataType.VARCHAR : DataType.VARBINARY, Conversion.BYTES);
  }

  private static Reading copy(DataType type) {
    return new Reading(type, Conversion.COPY);
  }

  private static Reading scaled(DataType type, long factor) {
    return factor == 1 ? copy(type) : new Reading(type, Conversion.SCALED_INT64, factor);
  }

  private static DataType shortDecimal(Decimal decimal) {
    if (decimal.precision() > DataType.MAX_SHORT_DECIMAL_DIGITS) {
      throw new MalformedFileException("claims " + decimal.precision() + " digits in an integer");
    }
    return decimal(decimal);
  }

  private static DataType decimal(Decimal decimal) {
    try {
      return DataType.decimal(decimal.precision(), decimal.scale());
    } catch (IllegalArgumentException failure) {
      throw new MalformedFileException(
          "is DECIMAL(%d, %d), but decimals have 1 to %d digits"
              .formatted(decimal.precision(), decimal.scale(), DataType.MAX_DECIMAL_DIGITS),
          failure);
    }
  }

  private static Meaning meaning(SchemaElement element) {
    LogicalType logical = element.logicalType;
    if (logical == null) {
      return converted(element);
    }
    if (logical.getSetField() == null) {
      return element.converted_type == null ? Simple.OPAQUE : converted(element);
    }
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> Simple.TEXT;
      case DATE -> Simple.DATE;
      case UUID -> Simple.UUID;
      case FLOAT16 -> Simple.FLOAT16;
      // parquet-java marks intervals so, for want of a logical type.
      case UNKNOWN -> converted(element) == Simple.INTERVAL ? Simple.INTERVAL : Simple.NULL;
      case INTEGER -> new Int(logical.getINTEGER().bitWidth, logical.getINTEGER().isSigned);
      case DECIMAL -> new Decimal(logical.getDECIMAL().precision, logical.getDECIMAL().scale);
      case TIME -> new Time(unitsPerSecond(logical.getTIME().unit));
      case TIMESTAMP ->
          new Timestamp(
              unitsPerSecond(logical.getTIMESTAMP().unit), logical.getTIMESTAMP().isAdjustedToUTC);
      case BSON -> Simple.NONE;
      default -> Simple.OPAQUE;
    };
  }

  private static Meaning converted(SchemaElement element) {
    return switch (element.converted_type) {
      case UTF8, ENUM, JSON -> Simple.TEXT;
      case DATE -> Simple.DATE;
      case INTERVAL -> Simple.INTERVAL;
      case DECIMAL -> new Decimal(element.precision, element.scale);
      case TIME_MILLIS -> new Time(1_000);
      case TIME_MICROS -> new Time(MICROS_PER_SECOND);
      case TIMESTAMP_MILLIS -> new Timestamp(1_000, true);
      case TIMESTAMP_MICROS -> new Timestamp(MICROS_PER_SECOND, true);
      case INT_8 -> new Int(8, true);
      case INT_16 -> new Int(16, true);
      case UINT_8 -> new Int(8, false);
      case UINT_16 -> new Int(16, false);
      case UINT_32 -> new Int(32, false);
      case UINT_64 -> new Int(64, false);
      case null, default -> Simple.NONE;
    };
  }

  private static long unitsPerSecond(org.apache.parquet.format.TimeUnit unit) {
    return switch (unit.getSetField()) {
      case MILLIS -> 1_000;
      case MICROS -> MICROS_PER_SECOND;
      case NANOS -> NANOS_PER_SECOND;
      case null -> throw new MalformedFileException("has an unknown unit of time");
    };
  }
}
