package dev.isinglass.storage.csv;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.expr.Types;
import dev.isinglass.storage.learned.Summary;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/// One notation that every cell of a column has fitted so far, and the values that it gave.
final class Candidate {
  /// A double holds every integer of so many digits.
  private static final int DOUBLE_DIGITS = 15;

  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long LAST_MICRO_OF_NANOS = Long.MAX_VALUE / 1_000 - 1;

  final Notation notation;
  /// Whether a number had a fraction.
  boolean sawDecimalMark;
  /// Whether a number's thousands were set apart by a point or a space, as codes' digits also are.
  boolean sawDoubtfulGroups;
  /// Whether a number had a point or a comma, or a date depended on the order.
  boolean mattered;
  boolean sawUndottedDate;
  /// Whether a number was written otherwise than (5) or 5-, which may be labels.
  boolean sawPlainSign;

  private final List<Range> blocks = new ArrayList<>();
  private Range range = new Range();
  private boolean beyondLong;
  private boolean scientific;
  private int wholeDigits;
  private int fractionDigits;
  private int fewestFractionDigits = Integer.MAX_VALUE;
  private boolean sawPadding;
  private boolean sawSignedMeasure;
  private boolean hasTime;
  private boolean hasZone;
  private boolean hasNanos;

  /// The values of one block: integers and microseconds in the longs, all numbers in the doubles.
  private static final class Range {
    long values;
    long nans;
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    double lowFloat = Double.POSITIVE_INFINITY;
    double highFloat = Double.NEGATIVE_INFINITY;
  }

  Candidate(Notation notation) {
    this.notation = notation;
  }

  void add(long value) {
    range.values++;
    range.low = Math.min(range.low, value);
    range.high = Math.max(range.high, value);
  }

  void add(NumberParser number, double value) {
    if (Double.isNaN(value)) {
      range.nans++;
    } else {
      if (number.fitsLong()) {
        add(number.toLong());
      } else {
        range.values++;
        beyondLong = true;
      }
      range.lowFloat = Math.min(range.lowFloat, value);
      range.highFloat = Math.max(range.highFloat, value);
    }
    scientific |= number.isScientific;
    sawPlainSign |= !number.hasLedgerSign;
    sawDecimalMark |= number.hasDecimalMark;
    sawDoubtfulGroups |= number.grouping == '.' || number.grouping == ' ';
    mattered |= !number.isUnmarked();
    if (number.isFinite()) {
      fewestFractionDigits = Math.min(fewestFractionDigits, number.fractionDigits);
    }
    sawPadding |= number.isPadded;
    sawSignedMeasure |= number.hasSign && (number.isPadded || number.hasDecimalMark);
    wholeDigits = Math.max(wholeDigits, number.wholeDigits);
    fractionDigits = Math.max(fractionDigits, number.fractionDigits);
  }

  /// A number that stands for NULL tells of the notation, but not of the type or the bounds.
  void addMissing(NumberParser number) {
    sawPlainSign = true;
    sawDecimalMark |= number.hasDecimalMark;
  }

  void add(DateParser date) {
    add(date.micros());
    hasTime |= date.hasTime;
    hasZone |= date.hasZone;
    hasNanos |= date.nanos % 1_000 != 0;
    mattered |= date.reliedOnOrder;
    sawUndottedDate |= date.reliedOnOrder && !date.isDotted;
  }

  /// Whether leading zeros are part of the values, as in `02134` beside `-1`, or `008.45` beside
  /// `250.1`. They only fill a width beside `-012`, or where all have as many decimals.
  boolean keepsZeros() {
    boolean fixedDecimals = fractionDigits > 0 && fewestFractionDigits == fractionDigits;
    return sawPadding && !sawSignedMeasure && !fixedDecimals;
  }

  void endBlock() {
    blocks.add(range);
    range = new Range();
  }

  /// The type that loses nothing; VARCHAR if there is none.
  DataType type() {
    return switch (notation) {
      case TRUTH -> DataType.BOOLEAN;
      case DECIMAL_POINT, DECIMAL_COMMA -> numberType();
      case DAY_FIRST, MONTH_FIRST, YEAR_FIRST -> dateType();
      case CLOCK -> DataType.TIME;
      case TEXT -> DataType.VARCHAR;
    };
  }

  Summary summary(int block, long rows, DataType type) {
    Range seen = blocks.get(block);
    long nulls = rows - seen.values - seen.nans;
    return seen.values == 0
        ? new Summary(0, nulls, seen.nans, null, null)
        : new Summary(
            seen.values,
            nulls,
            seen.nans,
            bound(type, seen.low, seen.lowFloat, false),
            bound(type, seen.high, seen.highFloat, true));
  }

  private DataType numberType() {
    if (!beyondLong && !scientific) {
      return DataType.BIGINT;
    }
    if (scientific || wholeDigits <= DOUBLE_DIGITS) {
      return DataType.DOUBLE;
    }
    int digits = wholeDigits + fractionDigits;
    if (digits <= DataType.MAX_DECIMAL_DIGITS) {
      return DataType.decimal(digits, fractionDigits);
    }
    return DataType.VARCHAR;
  }

  private DataType dateType() {
    if (!hasTime) {
      return DataType.DATE;
    }
    if (hasNanos
        && blocks.stream()
            .anyMatch(seen -> seen.low < -LAST_MICRO_OF_NANOS || seen.high > LAST_MICRO_OF_NANOS)) {
      return DataType.VARCHAR;
    }
    return Types.timed(hasZone ? Kind.TIMESTAMP_TZ : Kind.TIMESTAMP, hasNanos ? 9 : 6);
  }

  /// Rounded outward wherever only an approximation was kept.
  private Object bound(DataType type, long integer, double real, boolean upper) {
    return switch (type.kind()) {
      case BOOLEAN -> integer != 0;
      case REAL -> (double) (float) real;
      case DOUBLE -> real;
      case DECIMAL ->
          new BigDecimal(upper ? Math.nextUp(real) : Math.nextDown(real))
              .setScale(type.scale(), upper ? RoundingMode.CEILING : RoundingMode.FLOOR);
      case DATE -> Values.box(type, Math.floorDiv(integer, MICROS_PER_DAY));
      case TIME, TIMESTAMP, TIMESTAMP_TZ ->
          Values.box(
              type,
              type.precision() == 6 ? integer : integer * 1_000 + (upper && hasNanos ? 999 : 0));
      default -> integer;
    };
  }
}
