package dev.isinglass.storage.parquet;

import dev.isinglass.column.DataType;
import dev.isinglass.storage.file.MalformedFileException;
import org.apache.parquet.format.Type;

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
  record Reading(DataType type, Conversion conversion, long factor) {
    Reading(DataType type, Conversion conversion) {
      this(type, conversion, 1);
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
