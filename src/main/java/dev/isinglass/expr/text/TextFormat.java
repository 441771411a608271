package dev.isinglass.expr.text;

import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.HeapUse;
import dev.isinglass.expr.function.RowArguments;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's `format`, with `%s`, `%L` and `%%`, positions and widths.
final class TextFormat {
  private static final Pattern SPECIFIER =
      Pattern.compile("%(?:%|(?:([1-9]\\d{0,5})\\$)?(-?)([1-9]\\d{0,5})?([sL]))?");

  private TextFormat() {}

  static String write(RowArguments args) {
    String format = args.text(0);
    Matcher specifier = SPECIFIER.matcher(format);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    int position = 0;
    while (specifier.find()) {
      text.append(format, copied, specifier.start());
      copied = specifier.end();
      if (specifier.group().equals("%%")) {
        text.append('%');
        continue;
      }
      position = specifier.group(1) == null ? position + 1 : Integer.parseInt(specifier.group(1));
      if (specifier.group(4) == null || position >= args.count()) {
        throw Errors.badValue(
            "The format "
                + ValueText.quoteBriefly(format)
                + " may hold only %s, %L and %%, and needs a value for each %s and %L");
      }
      String value = value((String) args.orNull(position), specifier.group(4).equals("L"));
      int width = specifier.group(3) == null ? 0 : Integer.parseInt(specifier.group(3));
      String padding = " ".repeat(Math.max(0, width - value.codePointCount(0, value.length())));
      HeapUse.checkCharacters((double) text.length() + value.length() + padding.length());
      text.append(specifier.group(2).isEmpty() ? padding + value : value + padding);
    }
    return text.append(format, copied, format.length()).toString();
  }

  private static String value(@Nullable String value, boolean quoted) {
    if (value == null) {
      return quoted ? "NULL" : "";
    }
    return quoted ? "'" + value.replace("'", "''") + "'" : value;
  }
}
