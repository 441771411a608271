package dev.isinglass.storage.csv;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/// Reads numbers as spreadsheets write them, and as a rule without allocating. Its fields describe
/// the last one.
final class NumberParser {
  private static final int LONGEST = 400;
  private static final int LONG_DIGITS = 18;
  private static final int PHONE_DIGITS = 8;
  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, 22).mapToDouble(n -> Double.parseDouble("1e" + n)).toArray();

  int wholeDigits;
  int fractionDigits;
  boolean hasDecimalMark;
  /// Has an exponent, or is NaN or infinite.
  boolean isScientific;
  /// The first byte of the thousands separator, or 0.
  int grouping;
  /// Looks like a telephone number, which would lose its plus.
  boolean isCode;
  /// Has leading zeros, as codes do, and measurements of fixed width.
  boolean isPadded;
  /// Starts with a plus or a minus.
  boolean hasSign;

  /// Is negative as ledgers write it: (5) or 5-.
  boolean hasLedgerSign;

  private final char[] digits = new char[LONGEST];
  private byte[] bytes = new byte[0];
  private int at;
  private int end;
  private boolean negative;
  private long mantissa;
  private int exponent;
  private boolean special;
  private double specialValue;

  /// @param cell not empty, and without padding
  boolean parse(CsvCell cell, Notation notation) {
    bytes = cell.bytes;
    at = cell.from;
    end = cell.to;
    if (bytes[at] < 0 || bytes[end - 1] < 0) {
      // Full-width digits, which are rare enough to be worth an allocation.
      bytes = narrow(cell);
      at = 0;
      end = bytes.length;
    }
    wholeDigits = 0;
    fractionDigits = 0;
    hasDecimalMark = false;
    isScientific = false;
    grouping = 0;
    isCode = false;
    isPadded = false;
    mantissa = 0;
    exponent = 0;
    special = false;
    boolean plus = skip('+');
    negative = !plus && (skip('-') || skip(0xE2, 0x88, 0x92));
    hasSign = plus || negative;
    hasLedgerSign = !hasSign && skipLedgerSign();
    negative |= hasLedgerSign;
    if (at == end || cell.length() > LONGEST) {
      return false;
    }
    if (bytes[at] > '9') {
      @SuppressWarnings("ReferenceEquality") // Whether the cell is read in place, not from a copy.
      boolean inPlace = bytes == cell.bytes;
      return inPlace && parseSpecial(cell);
    }
    boolean point = notation == Notation.DECIMAL_POINT;
    wholeDigits = readDigits(0);
    if (at < end && wholeDigits > 0 && !readGroups(point ? ',' : '.')) {
      return false;
    }
    hasDecimalMark = skip(point ? '.' : ',');
    fractionDigits = hasDecimalMark ? readDigits(wholeDigits) : 0;
    if (wholeDigits + fractionDigits == 0 || (at < end && !readExponent())) {
      return false;
    }
    isPadded = wholeDigits > 1 && digits[0] == '0';
    isCode = plus && isWhole() && wholeDigits >= PHONE_DIGITS;
    return (!isScientific && wholeDigits < 300) || Double.isFinite(toDouble());
  }

  boolean isWhole() {
    return !hasDecimalMark && !isScientific;
  }

  /// Whether both notations give this number.
  boolean isUnmarked() {
    return !hasDecimalMark && grouping != '.' && grouping != ',';
  }

  boolean isFinite() {
    return !special;
  }

  boolean fitsLong() {
    return isWhole()
        && (wholeDigits <= LONG_DIGITS || toDecimal().toBigInteger().bitLength() < Long.SIZE);
  }

  /// Of a number that [#fitsLong].
  long toLong() {
    return negative ? -mantissa : mantissa;
  }

  /// Correctly rounded.
  double toDouble() {
    int power = exponent - fractionDigits;
    double value;
    if (special) {
      value = specialValue;
    } else if (wholeDigits + fractionDigits <= LONG_DIGITS
        && mantissa < 1L << 53
        && Math.abs(power) < POWERS_OF_TEN.length) {
      // Both operands are exact, so there is one rounding.
      value = power < 0 ? mantissa / POWERS_OF_TEN[-power] : mantissa * POWERS_OF_TEN[power];
    } else {
      value = Double.parseDouble(new String(digits, 0, wholeDigits + fractionDigits) + "e" + power);
    }
    return negative ? -value : value;
  }

  /// Of a number that [#isFinite].
  BigDecimal toDecimal() {
    BigDecimal value =
        new BigDecimal(digits, 0, wholeDigits + fractionDigits)
            .scaleByPowerOfTen(exponent - fractionDigits);
    return negative ? value.negate() : value;
  }

  private static byte[] narrow(CsvCell cell) {
    char[] text = cell.toString().toCharArray();
    for (int i = 0; i < text.length; i++) {
      if (text[i] >= '\uFF01' && text[i] <= '\uFF5E') {
        text[i] = (char) (text[i] - '\uFF01' + '!');
      }
    }
    return new String(text).getBytes(StandardCharsets.UTF_8);
  }

  private boolean skipLedgerSign() {
    boolean found = bytes[end - 1] == '-' || (bytes[end - 1] == ')' && skip('('));
    end -= found ? 1 : 0;
    return found;
  }

  private boolean parseSpecial(CsvCell cell) {
    special = true;
    isScientific = true;
    specialValue = cell.endsAs(at, "nan") ? Double.NaN : Double.POSITIVE_INFINITY;
    return Double.isNaN(specialValue) || cell.endsAs(at, "inf") || cell.endsAs(at, "infinity");
  }

  private int readDigits(int stored) {
    int start = at;
    int position = start;
    long value = mantissa;
    while (position < end && bytes[position] >= '0' && bytes[position] <= '9') {
      digits[stored + position - start] = (char) bytes[position];
      value = value * 10 + (bytes[position++] - '0');
    }
    mantissa = value;
    at = position;
    return position - start;
  }

  /// Groups of three; with commas also of two before the last, as in India.
  private boolean readGroups(char mark) {
    int last = 3;
    while (at < end) {
      int separator = bytes[at] & 0xFF;
      if (!skipSeparator(mark)) {
        break;
      }
      if (grouping == 0 ? wholeDigits > 3 || digits[0] == '0' : separator != grouping) {
        return false;
      }
      grouping = separator;
      last = readDigits(wholeDigits);
      wholeDigits += last;
      if (last != 3 && (last != 2 || separator != ',')) {
        return false;
      }
    }
    return last == 3;
  }

  private boolean skipSeparator(char mark) {
    if (bytes[at] >= 0) {
      return skip(mark) || skip(' ') || skip('\'');
    }
    // The no-break space, its narrow form, the thin space and the typographer's apostrophe.
    return (skip(0xC2) && skip(0xA0))
        || skip(0xE2, 0x80, 0xAF)
        || skip(0xE2, 0x80, 0x89)
        || skip(0xE2, 0x80, 0x99);
  }

  private boolean readExponent() {
    // Fortran writes D for double precision, but 12D3 is a code.
    boolean fortran = hasDecimalMark || (at + 1 < end && bytes[at + 1] == '+');
    if (!skip('e') && !skip('E') && !(fortran && (skip('D') || skip('d')))) {
      return false;
    }
    isScientific = true;
    int sign = skip('+') || !skip('-') ? 1 : -1;
    int start = at;
    while (at < end && at - start < 3 && bytes[at] >= '0' && bytes[at] <= '9') {
      exponent = exponent * 10 + sign * (bytes[at++] - '0');
    }
    return at == end && at > start;
  }

  private boolean skip(int expected) {
    boolean found = at < end && bytes[at] == (byte) expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean skip(int first, int second, int third) {
    int start = at;
    if (skip(first) && skip(second) && skip(third)) {
      return true;
    }
    at = start;
    return false;
  }
}
