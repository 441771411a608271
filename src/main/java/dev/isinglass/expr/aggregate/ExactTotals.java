package dev.isinglass.expr.aggregate;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.IntStream;

/// Turns the exact total of `count` integers or unscaled decimals into a SUM or an AVG. The devices
/// end their sums here too, so that values and errors are the engine's.
public final class ExactTotals {
  private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(DataType.MAX_DECIMAL_DIGITS);
  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, DataType.MAX_DECIMAL_DIGITS)
          .mapToDouble(n -> Math.pow(10, n))
          .toArray();

  private ExactTotals() {}

  public static void append(long total, long count, int scale, boolean average, Vector out) {
    long row = out.extend(1);
    if (average) {
      out.values().setDouble(row, mean((double) total, count, scale));
    } else if (out.layout() == Layout.INT64) {
      out.values().setLong(row, total);
    } else {
      out.values().setLong(2 * row, total);
      out.values().setLong(2 * row + 1, total >> 63);
    }
  }

  public static void append(BigInteger total, long count, int scale, boolean average, Vector out) {
    if (total.bitLength() < 64) {
      append(total.longValue(), count, scale, average, out);
    } else if (average) {
      Values.append(out, mean(total.doubleValue(), count, scale));
    } else if (out.layout() == Layout.INT128 && total.abs().compareTo(DECIMAL_LIMIT) < 0) {
      Values.append(out, new BigDecimal(total, scale));
    } else {
      throw new IsinglassException(ErrorCode.ARITHMETIC, "The sum overflows " + out.type());
    }
  }

  private static double mean(double total, long count, int scale) {
    return total / (count * POWERS_OF_TEN[scale]);
  }
}
