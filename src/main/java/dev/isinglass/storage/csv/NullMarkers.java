package dev.isinglass.storage.csv;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Which cells stand for a missing value.
///
/// `NA` is also Namibia and `-` a sign, so such markers count only among numbers, dates and truth
/// values.
final class NullMarkers {
  private static final List<String> ALWAYS =
      List.of("\\N", "#N/A", "N/A", "n/a", "NULL", "null", "<NA>");
  private static final List<String> AMONG_VALUES =
      List.of(
          "NA", "na", "N.A.", "n.a.", "#NA", "#NV", "Null", "(null)", "None", "none", "nil", "NaT",
          "-", "--", "\u2013", "\u2014", ".", "..", "?");

  private final byte[][] inText;
  private final byte[][] amongValues;
  private final BigDecimal[] numbers;
  private final double[] approximations;
  private final boolean given;
  private final boolean quotedToo;

  /// @param markers in place of the usual ones
  /// @param quotedToo whether `""`, and a given marker in quotes, are missing in a text column
  NullMarkers(@Nullable List<String> markers, boolean quotedToo) {
    this.given = markers != null;
    this.quotedToo = quotedToo;
    this.inText = encode(markers == null ? ALWAYS.stream() : markers.stream());
    this.amongValues =
        markers == null ? encode(Stream.concat(ALWAYS.stream(), AMONG_VALUES.stream())) : inText;
    NumberParser parser = new NumberParser();
    List<BigDecimal> values = new ArrayList<>();
    for (String marker : markers == null ? List.<String>of() : markers) {
      if (!marker.isEmpty()
          && parser.parse(CsvCell.of(marker), Notation.DECIMAL_POINT)
          && parser.isFinite()
          && !parser.isPadded) {
        values.add(parser.toDecimal());
      }
    }
    this.numbers = values.toArray(BigDecimal[]::new);
    this.approximations = values.stream().mapToDouble(BigDecimal::doubleValue).toArray();
  }

  static boolean isUsualInText(String text) {
    return ALWAYS.contains(text);
  }

  boolean isMissingText(CsvCell cell) {
    if (cell.quoted) {
      return quotedToo && (cell.isEmpty() || (given && matches(inText, cell)));
    }
    return cell.isEmpty() || matches(inText, cell);
  }

  /// @param cell without its padding
  boolean isMissingValue(CsvCell cell) {
    return cell.isEmpty() || matches(amongValues, cell);
  }

  /// Whether the number that was parsed last equals a marker, as -999.0000 does -999.
  boolean isMissingNumber(NumberParser number) {
    for (int index = 0; index < numbers.length; index++) {
      if (number.isFinite()
          && number.toDouble() == approximations[index]
          && number.toDecimal().compareTo(numbers[index]) == 0) {
        return true;
      }
    }
    return false;
  }

  private boolean matches(byte[][] markers, CsvCell cell) {
    byte first = cell.bytes[cell.from];
    if (!given && (cell.length() > 6 || (first >= '0' && first <= '9'))) {
      return false;
    }
    for (byte[] marker : markers) {
      if (marker.length == cell.length()
          && marker[0] == first
          && Arrays.equals(marker, 0, marker.length, cell.bytes, cell.from, cell.to)) {
        return true;
      }
    }
    return false;
  }

  private static byte[][] encode(Stream<String> markers) {
    return markers.map(marker -> marker.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
  }
}
