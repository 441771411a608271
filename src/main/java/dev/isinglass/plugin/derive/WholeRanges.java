package dev.isinglass.plugin.derive;

/// Java's operators on ranges of longs, which wrap. An operator on single values gives a single
/// value, which is how constants are folded.
final class WholeRanges {
  private WholeRanges() {}

  static void run(RangeStep step, RangeRegisters ranges) {
    int result = step.result();
    if (step.operation() == TermOperation.SELECT) {
      ranges.setNoWholes(result);
      if (ranges.mayBeTrue(step.first())) {
        ranges.addWholes(result, ranges.least(step.second()), ranges.greatest(step.second()));
      }
      if (ranges.mayBeFalse(step.first())) {
        ranges.addWholes(result, ranges.least(step.third()), ranges.greatest(step.third()));
      }
    } else if (ranges.hasWholes(step.first()) && ranges.hasWholes(step.second())) {
      calculate(step, ranges);
    } else if (step.operation() == TermOperation.TO_DOUBLE
        || step.operation() == TermOperation.TO_FLOAT) {
      ranges.setNoReals(result, false);
    } else {
      ranges.setNoWholes(result);
    }
  }

  private static void calculate(RangeStep step, RangeRegisters ranges) {
    int result = step.result();
    long a = ranges.least(step.first());
    long b = ranges.greatest(step.first());
    long c = ranges.least(step.second());
    long d = ranges.greatest(step.second());
    long gap = step.tag() & TermOperation.STRICTLY;
    switch (step.operation()) {
      case NOT -> ranges.setTruth(result, a <= 0, b > 0);
      case LESS -> ranges.setTruth(result, a < d, b >= c);
      case AT_MOST -> ranges.setTruth(result, a <= d, b > c);
      case EQUAL -> ranges.setTruth(result, a <= d && c <= b, a < d || c < b);
      // Where the gap wraps, the limit is merely lost.
      case BELOW -> ranges.setWholes(result, a, Math.min(b, d - gap));
      case ABOVE -> ranges.setWholes(result, Math.max(a, c + gap), b);
      case MINIMUM -> ranges.setWholes(result, Math.min(a, c), Math.min(b, d));
      case MAXIMUM -> ranges.setWholes(result, Math.max(a, c), Math.max(b, d));
      case ABSOLUTE -> {
        if (a == Long.MIN_VALUE) {
          ranges.setWholes(result, a, b == a ? a : Long.MAX_VALUE);
        } else {
          ranges.setWholes(result, Math.max(0, Math.max(a, -b)), Math.max(-a, b));
        }
      }
      case ADD, SUBTRACT, MULTIPLY -> overflowing(step, ranges, a, b, c, d);
      case DIVIDE, FLOOR_DIVIDE -> {
        ranges.setNoWholes(result);
        addQuotients(step, ranges, a, b, c, Math.min(d, -1));
        addQuotients(step, ranges, a, b, Math.max(c, 1), d);
      }
      case REMAINDER -> {
        if (c == d && c != 0 && a / c == b / c) {
          ranges.setWholes(result, a % c, b % c);
        } else {
          long most = Math.max(c < 0 ? ~c : 0, d > 0 ? d - 1 : 0);
          ranges.setWholes(result, Math.clamp(a, -most, 0), Math.clamp(b, 0, most));
        }
      }
      case FLOOR_MODULO -> {
        if (c == d && c != 0 && Math.floorDiv(a, c) == Math.floorDiv(b, c)) {
          ranges.setWholes(result, Math.floorMod(a, c), Math.floorMod(b, c));
        } else {
          ranges.setWholes(result, c < 0 ? c + 1 : 0, d > 0 ? d - 1 : 0);
        }
      }
      case NARROW -> {
        long spare = Long.SIZE - step.tag();
        long low = a << spare >> spare;
        long high = b << spare >> spare;
        if (low <= high && high - low == b - a) {
          ranges.setWholes(result, low, high);
        } else {
          ranges.setWholes(result, Long.MIN_VALUE >> spare, Long.MAX_VALUE >> spare);
        }
      }
      case TO_DOUBLE -> ranges.setReals(result, (double) a, (double) b, false);
      case TO_FLOAT -> ranges.setReals(result, (float) a, (float) b, false);
      default -> bits(step, ranges, a, b, c, d);
    }
  }

  /// The extremes lie at the corners, so if no corner overflows then nothing does.
  private static void overflowing(
      RangeStep step, RangeRegisters ranges, long a, long b, long c, long d) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    long wrapped = 0;
    boolean overflows = false;
    for (int corner = 0; corner < 4; corner++) {
      long x = corner < 2 ? a : b;
      long y = corner % 2 == 0 ? c : d;
      // The upper half of the 128-bit result.
      long upper;
      if (step.operation() == TermOperation.MULTIPLY) {
        wrapped = x * y;
        upper = Math.multiplyHigh(x, y);
      } else if (step.operation() == TermOperation.ADD) {
        wrapped = x + y;
        upper = (((x ^ wrapped) & (y ^ wrapped)) < 0 ? x : wrapped) >> 63;
      } else {
        wrapped = x - y;
        upper = (((x ^ y) & (x ^ wrapped)) < 0 ? x : wrapped) >> 63;
      }
      boolean fits = upper == wrapped >> 63;
      long clamped = fits ? wrapped : upper < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
      overflows |= !fits;
      least = Math.min(least, clamped);
      greatest = Math.max(greatest, clamped);
    }
    boolean single = a == b && c == d;
    if (step.tag() == TermOperation.OVERFLOWS) {
      ranges.setTruth(step.result(), overflows, !overflows || !single);
    } else if (!overflows || step.tag() == TermOperation.EXACT) {
      ranges.setWholes(step.result(), least, greatest);
    } else if (single) {
      ranges.setWholes(step.result(), wrapped, wrapped);
    } else {
      ranges.setAllWholes(step.result());
    }
  }

  /// The divisors from `c` to `d` have one sign, if there are any.
  private static void addQuotients(
      RangeStep step, RangeRegisters ranges, long a, long b, long c, long d) {
    if (c > d) {
      return;
    }
    if (a == Long.MIN_VALUE && d == -1 && (a != b || c != d)) {
      ranges.setAllWholes(step.result());
      return;
    }
    for (int corner = 0; corner < 4; corner++) {
      long x = corner < 2 ? a : b;
      long y = corner % 2 == 0 ? c : d;
      long quotient = step.operation() == TermOperation.DIVIDE ? x / y : Math.floorDiv(x, y);
      ranges.addWholes(step.result(), quotient, quotient);
    }
  }

  /// A count of places is from 0 to 63.
  private static void bits(RangeStep step, RangeRegisters ranges, long a, long b, long c, long d) {
    int result = step.result();
    TermOperation operation = step.operation();
    if (a == b && c == d) {
      long value =
          switch (operation) {
            case POWER_OF_TWO -> 1L << a;
            case SHIFT_RIGHT -> a >> c;
            case SHIFT_RIGHT_UNSIGNED -> a >>> c;
            case BIT_AND -> a & c;
            case BIT_OR -> a | c;
            case BIT_XOR -> a ^ c;
            default -> throw new IllegalStateException(operation + " does not take wholes");
          };
      ranges.setWholes(result, value, value);
      return;
    }
    ranges.setAllWholes(result);
    switch (operation) {
      case POWER_OF_TWO -> {
        if (b < Long.SIZE - 1) {
          ranges.setWholes(result, 1L << a, 1L << b);
        }
      }
      case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> {
        if (a >= 0 || operation == TermOperation.SHIFT_RIGHT) {
          ranges.setWholes(result, Math.min(a >> c, a >> d), Math.max(b >> c, b >> d));
        } else if (c > 0) {
          ranges.setWholes(result, 0, -1L >>> c);
        }
      }
      case BIT_AND -> {
        if (a >= 0 || c >= 0) {
          ranges.setWholes(result, 0, a < 0 ? d : c < 0 ? b : Math.min(b, d));
        }
      }
      default -> {
        if (a >= 0 && c >= 0) {
          long ones = -1L >>> Long.numberOfLeadingZeros(b | d);
          ranges.setWholes(result, operation == TermOperation.BIT_OR ? Math.max(a, c) : 0, ones);
        }
      }
    }
  }
}
