package dev.isinglass.sdk;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a value may be: a closed range of ordinary values (possibly none), and perhaps NULL or NaN.
 *
 * <p>Intervals are immutable. Every operation returns an interval that holds all possible results,
 * and maybe more: floats round outward, and overflow widens to the end of the type. Infinities are
 * ordinary values, and the two zeros are one value. Numbers of different types mix as in SQL.
 *
 * <p>A range that you build may hold NULL and NaN until you say otherwise; a point holds neither.
 */
public final class Interval {
  private static final int VALUES = 1;
  private static final int NULL = 2;
  private static final int NAN = 4;

  private final SqlType type;
  private final int flags;
  // Booleans, integers and the bits of floats. Other types use the boxed ends; null is unbounded.
  private final long lowBits;
  private final long highBits;
  private final @Nullable Object low;
  private final @Nullable Object high;

  private Interval(
      SqlType type,
      int flags,
      long lowBits,
      long highBits,
      @Nullable Object low,
      @Nullable Object high) {
    this.type = type;
    this.flags = type == SqlType.DOUBLE ? flags : flags & ~NAN;
    this.lowBits = lowBits;
    this.highBits = highBits;
    this.low = low;
    this.high = high;
  }

  /** The floats from low to high, NULL and NaN. An end that is NaN counts as unbounded. */
  public static Interval of(double low, double high) {
    return of(low, high, true, true);
  }

  /** The floats from low to high, with NULL and NaN as stated. */
  public static Interval of(double low, double high, boolean mayBeNull, boolean mayBeNaN) {
    if (low > high) {
      throw new ReversedBounds(low, high);
    }
    return new Interval(
        SqlType.DOUBLE,
        VALUES | (mayBeNull ? NULL : 0) | (mayBeNaN ? NAN : 0),
        Double.doubleToRawLongBits(Double.isNaN(low) ? NEGATIVE_INFINITY : low + 0.0),
        Double.doubleToRawLongBits(Double.isNaN(high) ? POSITIVE_INFINITY : high + 0.0),
        null,
        null);
  }

  /**
   * The integers from low to high, and NULL. Where it stands for floats, it holds NaN for as long
   * as it holds NULL, so that {@code of(-1, 1)} says what {@code of(-1.0, 1.0)} does.
   */
  public static Interval of(long low, long high) {
    return of(low, high, true);
  }

  /** The integers from low to high, with NULL as stated. */
  public static Interval of(long low, long high, boolean mayBeNull) {
    if (low > high) {
      throw new ReversedBounds(low, high);
    }
    return new Interval(SqlType.BIGINT, VALUES | (mayBeNull ? NULL : 0), low, high, null, null);
  }

  /** The values of any type from low to high, NULL and NaN. A null end is unbounded. */
  public static Interval of(SqlType type, @Nullable Object low, @Nullable Object high) {
    Object from = low == null ? null : type.box(low);
    Object to = high == null ? null : type.box(high);
    if (type.isFloat()) {
      return of(
          from == null ? NEGATIVE_INFINITY : (double) from,
          to == null ? POSITIVE_INFINITY : (double) to);
    }
    if (from != null && to != null && type.compare(from, to) > 0) {
      throw new ReversedBounds(from, to);
    }
    if (type.isInteger()) {
      long largest = type.largestInteger();
      long first = from != null ? (long) from : Math.min(~largest, to == null ? 0 : (long) to);
      return of(first, to != null ? (long) to : Math.max(largest, first));
    }
    if (type == SqlType.BOOLEAN) {
      return ofBoolean(to == null || (boolean) to, from == null || !(boolean) from, true);
    }
    return new Interval(type, VALUES | NULL, 0, 0, from, to);
  }

  /** The stated truth values. */
  public static Interval ofBoolean(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeNull) {
    int flags = (mayBeTrue || mayBeFalse ? VALUES : 0) | (mayBeNull ? NULL : 0);
    return new Interval(SqlType.BOOLEAN, flags, mayBeFalse ? 0 : 1, mayBeTrue ? 1 : 0, null, null);
  }

  /** Exactly this float, which may be NaN. */
  public static Interval point(double value) {
    return Double.isNaN(value)
        ? empty(SqlType.DOUBLE).withNaN(true)
        : of(value, value, false, false);
  }

  /** Exactly this integer. */
  public static Interval point(long value) {
    return of(value, value, false);
  }

  /** Exactly this truth value. */
  public static Interval point(boolean value) {
    return ofBoolean(value, !value, false);
  }

  /** Exactly this value of any type; null stands for NULL. */
  public static Interval point(SqlType type, @Nullable Object value) {
    if (value == null) {
      return onlyNull(type);
    }
    return type.isFloat()
        ? point((double) type.box(value))
        : of(type, value, value).withNull(false);
  }

  /** Every value of the type, NULL and NaN: nothing is known. */
  public static Interval all(SqlType type) {
    return of(type, null, null);
  }

  /** NULL and nothing else. */
  public static Interval onlyNull(SqlType type) {
    return new Interval(type.widest(), NULL, 0, 0, null, null);
  }

  /** Nothing at all, not even NULL. */
  public static Interval empty(SqlType type) {
    return new Interval(type.widest(), 0, 0, 0, null, null);
  }

  /** The type of the values: BIGINT for all integers and DOUBLE for all floats. */
  public SqlType type() {
    return type;
  }

  /** Whether there is a value other than NULL and NaN. Without one there are no ends to ask for. */
  public boolean hasValues() {
    return (flags & VALUES) != 0;
  }

  /** Whether NULL is possible. */
  public boolean mayBeNull() {
    return (flags & NULL) != 0;
  }

  /** Whether NaN is possible; only ever true of floats. */
  public boolean mayBeNaN() {
    return (flags & NAN) != 0;
  }

  /** Whether nothing is possible, not even NULL. */
  public boolean isEmpty() {
    return flags == 0;
  }

  /** Whether the range is a single ordinary value. NULL and NaN may be possible besides. */
  public boolean isPoint() {
    if (!hasValues()) {
      return false;
    }
    return isPrimitive()
        ? lowBits == highBits
        : low != null && high != null && type.compare(low, high) == 0;
  }

  /** Whether this boolean interval holds true. */
  public boolean mayBeTrue() {
    require(SqlType.BOOLEAN);
    return hasValues() && highBits == 1;
  }

  /** Whether this boolean interval holds false. */
  public boolean mayBeFalse() {
    require(SqlType.BOOLEAN);
    return hasValues() && lowBits == 0;
  }

  /** The low end of a numeric range, rounded down. */
  public double lowDouble() {
    requireValues();
    return type == SqlType.DOUBLE
        ? Double.longBitsToDouble(lowBits)
        : IntervalCasts.toDouble(this).lowDouble();
  }

  /** The high end of a numeric range, rounded up. */
  public double highDouble() {
    requireValues();
    return type == SqlType.DOUBLE
        ? Double.longBitsToDouble(highBits)
        : IntervalCasts.toDouble(this).highDouble();
  }

  /** The low end of an integer range. */
  public long lowLong() {
    requireValues();
    require(SqlType.BIGINT);
    return lowBits;
  }

  /** The high end of an integer range. */
  public long highLong() {
    requireValues();
    require(SqlType.BIGINT);
    return highBits;
  }

  /**
   * The low end, boxed, or null if there is none. Booleans, integers and floats always have one, if
   * only {@code Long.MIN_VALUE} or an infinity.
   */
  public @Nullable Object low() {
    return end(lowBits, low);
  }

  /** The high end, boxed, or null if there is none; see {@link #low()}. */
  public @Nullable Object high() {
    return end(highBits, high);
  }

  /** This interval with NULL possible or not. */
  public Interval withNull(boolean possible) {
    return withFlags(possible ? flags | NULL : flags & ~NULL);
  }

  /** This interval with NaN possible or not. */
  public Interval withNaN(boolean possible) {
    return withFlags(possible ? flags | NAN : flags & ~NAN);
  }

  /** The ordinary values alone: neither NULL nor NaN. */
  public Interval values() {
    return withFlags(flags & VALUES);
  }

  /** Whether a boxed value is possible; null stands for NULL. */
  public boolean contains(@Nullable Object value) {
    return encloses(point(type, value));
  }

  /** Whether everything possible in the other interval is possible in this one. */
  public boolean encloses(Interval other) {
    Interval that = IntervalCasts.align(other, type).withNaN(other.mayBeNaN());
    return (that.flags & ~flags) == 0
        && (!that.hasValues()
            || (compareEnds(false, that, false) <= 0 && compareEnds(true, that, true) >= 0));
  }

  /** What is possible in both, in the type of this one; empty if nothing is. */
  public Optional<Interval> intersect(Interval other) {
    Interval that = IntervalCasts.align(other, type);
    int shared = flags & that.flags;
    if ((shared & VALUES) == 0 || !overlaps(that)) {
      shared &= ~VALUES;
      return shared == 0 ? Optional.empty() : Optional.of(empty(type).withFlags(shared));
    }
    Interval from = compareEnds(false, that, false) >= 0 ? this : that;
    Interval to = compareEnds(true, that, true) <= 0 ? this : that;
    return Optional.of(new Interval(type, shared, from.lowBits, to.highBits, from.low, to.high));
  }

  /** The smallest interval that holds both. */
  public Interval hull(Interval other) {
    if (type != other.type) {
      SqlType common = IntervalCasts.commonType(type, other.type);
      return castTo(common).hull(other.castTo(common));
    }
    int either = flags | other.flags;
    if (!hasValues() || !other.hasValues()) {
      return (hasValues() ? this : other).withFlags(either);
    }
    Interval from = compareEnds(false, other, false) <= 0 ? this : other;
    Interval to = compareEnds(true, other, true) >= 0 ? this : other;
    return new Interval(type, either, from.lowBits, to.highBits, from.low, to.high);
  }

  /**
   * What a cast to the type can give. Casts to integers truncate. A cast that keeps no order, such
   * as text to a number, gives every value.
   */
  public Interval castTo(SqlType target) {
    return IntervalCasts.cast(this, target);
  }

  /** The possible sums. An integer result that overflows is an error in SQL, and is left out. */
  public Interval add(Interval other) {
    return IntervalArithmetic.apply(Expr.Arithmetic.Operator.ADD, this, other);
  }

  /** The possible differences. */
  public Interval subtract(Interval other) {
    return IntervalArithmetic.apply(Expr.Arithmetic.Operator.SUBTRACT, this, other);
  }

  /** The possible products. Zero times infinity gives every value. */
  public Interval multiply(Interval other) {
    return IntervalArithmetic.apply(Expr.Arithmetic.Operator.MULTIPLY, this, other);
  }

  /**
   * The possible quotients. Integers truncate, so multiplying does not undo it. Decimals enclose
   * the exact quotient, before any rounding to a scale. A float divisor that holds zero gives every
   * value, as does zero over zero in any type.
   */
  public Interval divide(Interval other) {
    return IntervalArithmetic.apply(Expr.Arithmetic.Operator.DIVIDE, this, other);
  }

  /** The possible negations. */
  public Interval negate() {
    return point(0L).subtract(this);
  }

  /** The possible absolute values. */
  public Interval abs() {
    Interval magnitudes = of(type, 0L, null);
    Interval none = empty(type);
    return intersect(magnitudes).orElse(none).hull(negate().intersect(magnitudes).orElse(none));
  }

  /** The possible square roots, as floats; NaN where a value is negative. */
  public Interval sqrt() {
    return IntervalArithmetic.sqrt(castTo(SqlType.DOUBLE));
  }

  /** A float range grown at both ends by {@code absolute + relative * |end|}, rounded outward. */
  public Interval widen(double absolute, double relative) {
    return IntervalArithmetic.widen(castTo(SqlType.DOUBLE), absolute, relative);
  }

  /** What {@code this = other} can give in SQL: true, false or NULL. NaN equals nothing. */
  public Interval equalTo(Interval other) {
    return compare(Expr.Comparison.Operator.EQUAL, other);
  }

  /** What {@code this <> other} can give. */
  public Interval notEqualTo(Interval other) {
    return compare(Expr.Comparison.Operator.NOT_EQUAL, other);
  }

  /** What {@code this < other} can give. */
  public Interval lessThan(Interval other) {
    return compare(Expr.Comparison.Operator.LESS, other);
  }

  /** What {@code this <= other} can give. */
  public Interval atMost(Interval other) {
    return compare(Expr.Comparison.Operator.LESS_OR_EQUAL, other);
  }

  /** What {@code this > other} can give. */
  public Interval greaterThan(Interval other) {
    return compare(Expr.Comparison.Operator.GREATER, other);
  }

  /** What {@code this >= other} can give. */
  public Interval atLeast(Interval other) {
    return compare(Expr.Comparison.Operator.GREATER_OR_EQUAL, other);
  }

  /** What a comparison can give. With a NaN, {@code <>} is true and the rest are false. */
  public Interval compare(Expr.Comparison.Operator operator, Interval other) {
    return IntervalLogic.compare(operator, this, other);
  }

  /** What AND of two boolean intervals can give, in three-valued logic. */
  public Interval and(Interval other) {
    return IntervalLogic.and(this, other);
  }

  /** What OR of two boolean intervals can give, in three-valued logic. */
  public Interval or(Interval other) {
    return not().and(other.not()).not();
  }

  /** What NOT of a boolean interval can give. */
  public Interval not() {
    return ofBoolean(/* mayBeTrue= */ mayBeFalse(), /* mayBeFalse= */ mayBeTrue(), mayBeNull());
  }

  /** What IS NULL can give. */
  public Interval isNull() {
    return IntervalLogic.isNull(this);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Interval that
        && type == that.type
        && encloses(that)
        && that.encloses(this);
  }

  @Override
  public int hashCode() {
    return hasValues() ? Objects.hash(type, flags, lowBits, highBits) : Objects.hash(type, flags);
  }

  @Override
  public String toString() {
    return Text.of(this);
  }

  private boolean isPrimitive() {
    return type == SqlType.DOUBLE || type == SqlType.BIGINT || type == SqlType.BOOLEAN;
  }

  boolean overlaps(Interval other) {
    return compareEnds(false, other, true) <= 0 && compareEnds(true, other, false) >= 0;
  }

  /** Orders an end of this range against an end of another of the same type. */
  int compareEnds(boolean upper, Interval other, boolean otherUpper) {
    if (isPrimitive()) {
      long mine = upper ? highBits : lowBits;
      long theirs = otherUpper ? other.highBits : other.lowBits;
      return type == SqlType.DOUBLE
          ? Double.compare(Double.longBitsToDouble(mine), Double.longBitsToDouble(theirs))
          : Long.compare(mine, theirs);
    }
    Object mine = upper ? high : low;
    Object theirs = otherUpper ? other.high : other.low;
    if (mine != null && theirs != null) {
      return type.compare(mine, theirs);
    }
    return (mine != null ? 0 : upper ? 1 : -1) - (theirs != null ? 0 : otherUpper ? 1 : -1);
  }

  private @Nullable Object end(long bits, @Nullable Object boxed) {
    requireValues();
    return switch (type) {
      case BOOLEAN -> Boolean.valueOf(bits == 1);
      case BIGINT -> Long.valueOf(bits);
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
      default -> boxed;
    };
  }

  private Interval withFlags(int changed) {
    return changed == flags ? this : new Interval(type, changed, lowBits, highBits, low, high);
  }

  private void requireValues() {
    if (!hasValues()) {
      throw new IllegalStateException("The interval " + this + " has no ends; ask hasValues()");
    }
  }

  private void require(SqlType expected) {
    if (type != expected) {
      throw new IllegalStateException("The interval " + this + " is " + type + ", not " + expected);
    }
  }
}
