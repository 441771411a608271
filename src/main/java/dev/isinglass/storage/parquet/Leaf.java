package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import dev.isinglass.storage.file.MalformedFileException;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// A primitive column of a file.
///
/// @param index its place among the file's primitive columns
/// @param width bytes of a stored value; 0 for booleans and byte arrays
/// @param definition the level at which a value is present
record Leaf(
    int index,
    String name,
    Type physical,
    int width,
    Reading reading,
    int definition,
    int repetition) {

  /// How stored values become those of a SQL type.
  ///
  /// @param factor by which a scaled integer is multiplied
  /// @param ordered false if the writer's bounds follow an order that is not known
  /// @param calendar in which dates and timestamps are stored; null for SQL's own
  record Reading(
      DataType type,
      Conversion conversion,
      long factor,
      boolean ordered,
      @Nullable HybridCalendar calendar) {
    Reading(DataType type, Conversion conversion) {
      this(type, conversion, 1);
    }

    Reading(DataType type, Conversion conversion, long factor) {
      this(type, conversion, factor, true, null);
    }
  }

  enum Conversion {
    /// The Null type, which has no values.
    NONE,
    BOOLEAN,
    /// Stored as it is held in a vector.
    COPY,
    SCALED_INT32,
    SCALED_INT64,
    /// 8 or 16 bits, stored in 32.
    UNSIGNED_SMALL,
    UNSIGNED_INT32,
    UNSIGNED_INT64,
    INT96,
    FLOAT16,
    /// Big-endian two's complement, of fixed or varying length.
    DECIMAL_BYTES,
    /// Of fixed or varying length; checked to be UTF-8 if the type is VARCHAR.
    BYTES,
    UUID,
    /// Months, days and milliseconds.
    INTERVAL
  }

  DataType type() {
    return reading.type();
  }

  Conversion conversion() {
    return reading.conversion();
  }

  MalformedFileException malformed(String problem) {
    return new MalformedFileException("column " + name + " " + problem);
  }
}
