package dev.isinglass.postgres.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Names within text values, quoted and read by PostgreSQL's rules.
final class Identifiers {
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_$]*+");
  private static final Pattern PART =
      Pattern.compile("\\G\\s*+(?:\"((?:[^\"]++|\"\")++)\"|([^\\s\".]++))\\s*+(\\.|\\z)");

  private Identifiers() {}

  static String quote(String name) {
    return PLAIN.matcher(name).matches()
            && !SqlText.RESERVED.contains(name.toUpperCase(Locale.ROOT))
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  /// The parts of `public."Obs"`; those without quotes in lower case.
  static List<String> parse(String text) {
    List<String> parts = new ArrayList<>();
    for (Matcher part = PART.matcher(text); part.find(); ) {
      parts.add(
          part.group(1) == null
              ? part.group(2).toLowerCase(Locale.ROOT)
              : part.group(1).replace("\"\"", "\""));
      if (part.group(3).isEmpty()) {
        return parts;
      }
    }
    throw new IsinglassException(
        ErrorCode.BAD_VALUE, ValueText.quoteBriefly(text) + " is not a valid name");
  }
}
