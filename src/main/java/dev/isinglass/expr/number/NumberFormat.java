package dev.isinglass.expr.number;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A format of `to_char` for numbers: `FM`, digits `9` and `0`, a point and thousands separators.
/// Any other pattern is refused, since printing it as text would look like an answer.
public final class NumberFormat {
  private static final Pattern SHAPE =
      Pattern.compile("(FM)?([90,]{0,100})(?:\\.([90]{0,100}))?(%?)");

  private final boolean filled;
  private final String whole;
  private final @Nullable String fraction;
  private final String suffix;

  public NumberFormat(String format) {
    Matcher parts =
        SHAPE.matcher(format.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.'));
    if (!parts.matches() || !format.matches(".*[90].*")) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "The number format "
              + ValueText.quoteBriefly(format)
              + " is not supported; write it like 'FM999,990.00'");
    }
    filled = parts.group(1) == null;
    whole = parts.group(2);
    fraction = parts.group(3);
    suffix = parts.group(4);
  }

  public String write(Object number) {
    if (number instanceof Double real && !Double.isFinite(real)) {
      return overflow(real < 0);
    }
    BigDecimal rounded =
        new BigDecimal(number.toString())
            .setScale(fraction == null ? 0 : fraction.length(), RoundingMode.HALF_UP);
    String plain = rounded.abs().toPlainString();
    int point = plain.contains(".") ? plain.indexOf('.') : plain.length();
    // Before decimals, a lone zero shows only where the format has a 0.
    String digits = plain.startsWith("0.") ? "" : plain.substring(0, point);
    if (digits.length() > whole.replace(",", "").length()) {
      return overflow(rounded.signum() < 0);
    }
    StringBuilder text = new StringBuilder();
    int zeros = whole.contains("0") ? whole.indexOf('0') : whole.length();
    for (int at = whole.length() - 1, left = digits.length();
        at >= 0 && (left > 0 || at >= zeros);
        at--) {
      text.append(whole.charAt(at) == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0');
    }
    text.append(rounded.signum() < 0 ? "-" : "").reverse();
    if (filled) {
      text.insert(0, " ".repeat(whole.length() + 1 - text.length()));
    }
    if (fraction != null) {
      String decimals = plain.substring(Math.min(point + 1, plain.length()));
      int end = decimals.length();
      while (!filled && end > fraction.lastIndexOf('0') + 1 && decimals.charAt(end - 1) == '0') {
        end--;
      }
      text.append(digits.isEmpty() && end == 0 && !whole.contains("0") ? "0." : ".");
      text.append(decimals, 0, end);
    }
    return text + suffix;
  }

  private String overflow(boolean negative) {
    String digits = whole + (fraction == null ? "" : "." + fraction);
    return (negative ? "-" : filled ? " " : "") + digits.replaceAll("[90]", "#") + suffix;
  }
}
