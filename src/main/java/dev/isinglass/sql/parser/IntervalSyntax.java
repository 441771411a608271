package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.expr.TimeField;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Rewrites the standard's `INTERVAL '6' HOUR` as the text of PostgreSQL's `INTERVAL '6 hour'`.
final class IntervalSyntax {
  private static final Set<String> STANDARD_UNITS =
      Set.of("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND".split(" "));

  private static final Pattern AMOUNT = Pattern.compile("[+-]? *+[\\d.]++(?:[eE][+-]?\\d++)?");

  private static final Pattern MIXED =
      Pattern.compile(
          "(?i)((?:[+-]?\\d{1,9} {0,9}(?:years?|yrs?|y|months?|mons?)"
              + " {1,9}){1,2})([+-]?\\d.*(?<!ago))");

  private IntervalSyntax() {}

  /// The months and then the rest of `1 month 2 days`, which no one value can hold but which can be
  /// added to a time in turn; else the text alone.
  static List<String> terms(String text) {
    Matcher mixed = MIXED.matcher(text);
    return mixed.matches() ? List.of(mixed.group(1), mixed.group(2)) : List.of(text);
  }

  /// Takes the word INTERVAL, the amount and any units; null, taking nothing, if the word is
  /// just a name.
  static @Nullable String text(Lexemes in) {
    boolean negative = in.peek(1).is("-");
    Lexeme amount = in.peek(negative ? 2 : 1);
    boolean counted =
        amount.type() == Lexeme.Type.NUMBER && unit(in.peek(negative ? 3 : 2)) != null;
    if (!counted && (negative || amount.type() != Lexeme.Type.STRING)) {
      return null;
    }
    in.take();
    in.skip("-");
    String text = (negative ? "-" : "") + in.take().text().strip();
    // Text with units of its own needs no other, so a short word after it is an alias.
    if (!AMOUNT.matcher(text).matches()
        && !STANDARD_UNITS.contains(in.next().key().replaceFirst("S$", ""))) {
      return text;
    }
    String first = takeUnit(in);
    if (first == null) {
      return text;
    }
    if (!in.skip("TO")) {
      return text + " " + first.toLowerCase(Locale.ROOT);
    }
    String sign = text.startsWith("-") ? "-" : "";
    String unsigned = text.substring(sign.length());
    return switch (first + " TO " + takeUnit(in)) {
      case "YEAR TO MONTH" -> sign + unsigned.replace("-", " years " + sign) + " months";
      case "DAY TO HOUR" -> sign + unsigned.replace(" ", " days " + sign) + " hours";
      case "DAY TO MINUTE", "DAY TO SECOND" -> sign + unsigned.replace(" ", " days " + sign);
      case "HOUR TO MINUTE", "HOUR TO SECOND" -> text;
      case "MINUTE TO SECOND" -> sign + unsigned.replace(":", " minutes " + sign) + " seconds";
      default -> throw in.error(ErrorCode.SYNTAX, in.peek(-1), "Malformed interval units");
    };
  }

  static @Nullable String takeUnit(Lexemes in) {
    String unit = unit(in.next());
    if (unit != null) {
      in.take();
      // A leading precision, as in DAY (3), limits nothing here.
      if (in.next().is("(") && in.peek(1).type() == Lexeme.Type.NUMBER && in.peek(2).is(")")) {
        in.seek(in.position() + 3);
      }
    }
    return unit;
  }

  /// Every unit that interval text may have, since one taken for an alias would leave seconds.
  private static @Nullable String unit(Lexeme word) {
    return TimeField.find(word.key())
        .filter(field -> field.months() > 0 || field.nanos() > 0)
        .map(TimeField::name)
        .orElse(null);
  }
}
