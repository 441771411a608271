package dev.isinglass.sdk;

/**
 * Float operations rounded toward minus infinity; negate operands and result to round up. An exact
 * result takes no step, so that whole numbers stay whole.
 */
final class Rounding {
  /** Below this, the residual of a product or quotient can itself underflow. */
  private static final double SMALLEST_CHECKED = 0x1p-900;

  private Rounding() {}

  static double addDown(double a, double b) {
    double sum = a + b;
    if (Double.isInfinite(a) || Double.isInfinite(b)) {
      return sum;
    }
    double partOfB = sum - a;
    double error = (a - (sum - partOfB)) + (b - partOfB);
    return error >= 0 ? sum : Math.nextDown(sum);
  }

  static double addUp(double a, double b) {
    return -addDown(-a, -b);
  }

  /** Counts zero times infinity as zero: the NaN is the caller's to record. */
  static double multiplyDown(double a, double b) {
    if (a == 0 || b == 0) {
      return 0;
    }
    double product = a * b;
    if (Double.isInfinite(a) || Double.isInfinite(b)) {
      return product;
    }
    boolean low = Math.abs(product) > SMALLEST_CHECKED && Math.fma(a, b, -product) >= 0;
    return low ? product : stepDown(product, (a > 0) == (b > 0));
  }

  /** The divisor is not zero. Infinity over infinity gives the lowest quotient of that sign. */
  static double divideDown(double a, double b) {
    boolean positive = (a > 0) == (b > 0);
    if (Double.isInfinite(a) && Double.isInfinite(b)) {
      return positive ? 0 : Double.NEGATIVE_INFINITY;
    }
    double quotient = a / b;
    if (a == 0 || Double.isInfinite(a) || Double.isInfinite(b)) {
      return quotient;
    }
    boolean low =
        Math.min(Math.abs(a), Math.abs(quotient)) > SMALLEST_CHECKED
            && Math.fma(quotient, b, -a) * Math.signum(b) <= 0;
    return low ? quotient : stepDown(quotient, positive);
  }

  /** The largest 32-bit float that is not above the value. */
  static double toRealDown(double value) {
    float nearest = (float) value;
    return nearest <= value ? nearest : Math.nextDown(nearest);
  }

  static double toDoubleDown(long value) {
    double nearest = (double) value;
    return nearest < 0x1p63 && (long) nearest <= value ? nearest : Math.nextDown(nearest);
  }

  static double toDoubleUp(long value) {
    double nearest = (double) value;
    return (long) nearest >= value ? nearest : Math.nextUp(nearest);
  }

  private static double stepDown(double value, boolean positive) {
    return positive && value == 0 ? 0 : Math.nextDown(value);
  }
}
