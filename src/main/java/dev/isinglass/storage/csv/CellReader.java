package dev.isinglass.storage.csv;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// Turns cells into the values of a type. The first pass and the scans share it, so they agree.
final class CellReader {
  final NumberParser numbers = new NumberParser();
  final DateParser dates;
  private final NullMarkers nulls;

  CellReader(CsvOptions options) {
    this.dates = new DateParser(options.compactDates());
    this.nulls = options.nulls();
  }

  /// Whether the value that was parsed last is one of a declared type's.
  boolean fits(DataType type) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          numbers.fitsLong()
              && numbers.toLong() <= Types.largest(type)
              && numbers.toLong() >= ~Types.largest(type);
      case REAL -> !numbers.isFinite() || Float.isFinite((float) numbers.toDouble());
      case DECIMAL -> numbers.isFinite() && decimal(type).precision() <= type.precision();
      case DATE -> !dates.hasZone && dates.micros() % 86_400_000_000L == 0;
      case TIMESTAMP, TIMESTAMP_TZ ->
          type.precision() == 6 || Math.abs(dates.seconds) < Long.MAX_VALUE / 1_000_000_000;
      default -> true;
    };
  }

  /// Appends a cell that is not missing; false if it is no such value.
  boolean append(CsvCell cell, Notation notation, Vector target) {
    DataType type = target.type();
    Buffer values = target.values();
    if (notation == Notation.TRUTH) {
      int truth = cell.truth(true);
      values.setByte(target.extend(1), truth);
      return truth >= 0;
    }
    boolean number = notation.isNumber();
    if (!(number ? numbers.parse(cell, notation) : dates.parse(cell, notation))) {
      return false;
    }
    if (number && nulls.isMissingNumber(numbers)) {
      target.appendNull();
      return true;
    }
    switch (type.kind()) {
      case TINYINT, SMALLINT, INTEGER -> values.setInt(target.extend(1), (int) numbers.toLong());
      case BIGINT -> values.setLong(target.extend(1), numbers.toLong());
      case REAL -> values.setFloat(target.extend(1), (float) numbers.toDouble());
      case DOUBLE -> values.setDouble(target.extend(1), numbers.toDouble());
      case DECIMAL -> Values.append(target, decimal(type));
      case DATE -> values.setInt(target.extend(1), (int) dates.stored(type));
      default -> values.setLong(target.extend(1), dates.stored(type));
    }
    return true;
  }

  private BigDecimal decimal(DataType type) {
    return numbers.toDecimal().setScale(type.scale(), RoundingMode.HALF_UP);
  }
}
