package dev.isinglass.expr.time;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.Errors;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A format of `to_char`, `to_date` and `to_timestamp`, in English.
final class TimeFormat {
  sealed interface Part {}

  /// A character that stands for itself.
  record Plain(char character) implements Part {}

  /// @param words those of the pattern, in the case in which the user wrote it
  /// @param suffix `th` or `TH` for an ordinal number; else empty
  record Field(TimePattern pattern, List<String> words, boolean padded, String suffix)
      implements Part {}

  private static final int LONGEST_FORMAT = 1000;

  /// Longer spellings come before their prefixes.
  private static final List<Map.Entry<String, TimePattern>> SPELLINGS =
      Stream.of(TimePattern.values())
          .flatMap(pattern -> spellings(pattern).map(spelling -> Map.entry(spelling, pattern)))
          .sorted(Comparator.comparingInt(entry -> -entry.getKey().length()))
          .toList();

  private final String format;
  private final List<Part> parts = new ArrayList<>();

  TimeFormat(String format) {
    if (format.length() > LONGEST_FORMAT) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "A time format has at most " + LONGEST_FORMAT + " characters");
    }
    this.format = format;
    boolean quoted = false;
    int at = 0;
    while (at < format.length()) {
      int end = quoted ? at : takeField(at);
      if (end > at) {
        at = end;
      } else if (format.charAt(at) == '"') {
        quoted = !quoted;
        at++;
      } else {
        boolean escape = format.startsWith(quoted ? "\\" : "\\\"", at) && at + 1 < format.length();
        at += escape ? 1 : 0;
        parts.add(new Plain(format.charAt(at++)));
      }
    }
  }

  List<Part> parts() {
    return parts;
  }

  /// What the format leaves out is the start of the year 1, in UTC.
  OffsetDateTime read(String text) {
    try {
      return TimeReader.read(parts, text);
    } catch (DateTimeException mismatch) {
      throw Errors.badValue(
          ValueText.quoteBriefly(text)
              + " is no time in the format "
              + ValueText.quoteBriefly(format));
    }
  }

  /// Takes the pattern that begins here, if any, with its prefix and suffix; returns its end.
  private int takeField(int start) {
    String prefix = oneOf(start, "FM", "fm", "TM", "tm");
    int at = start + prefix.length();
    Map.@Nullable Entry<String, TimePattern> found =
        SPELLINGS.stream()
            .filter(entry -> format.startsWith(entry.getKey(), at))
            .findFirst()
            .orElse(null);
    if (found == null) {
      // Neither stands for itself; FX asks for exact spacing, which no reading here needs.
      return at + oneOf(at, "FX", "fx").length();
    }
    String spelling = found.getKey();
    String suffix = oneOf(at + spelling.length(), "TH", "th");
    List<String> words =
        found.getValue().words().stream().map(word -> cased(word, spelling)).toList();
    parts.add(new Field(found.getValue(), words, prefix.isEmpty(), suffix));
    return at + spelling.length() + suffix.length();
  }

  /// The candidate that begins here; empty if none does.
  private String oneOf(int at, String... candidates) {
    return Stream.of(candidates).filter(each -> format.startsWith(each, at)).findFirst().orElse("");
  }

  private static Stream<String> spellings(TimePattern pattern) {
    List<String> cases =
        switch (pattern) {
          case MONTH, MON, DAY, DY -> List.of("AA", "aa", "Aa");
          default -> List.of("AA", "aa");
        };
    return pattern.spellings().stream()
        .flatMap(upper -> cases.stream().map(model -> cased(upper, model)));
  }

  /// A word in upper case, in lower case or with a capital, as `model` is.
  static String cased(String upper, String model) {
    int capitals =
        Character.isLowerCase(model.charAt(0))
            ? 0
            : Character.isLowerCase(model.charAt(1)) ? 1 : upper.length();
    return upper.substring(0, capitals) + upper.substring(capitals).toLowerCase(Locale.ROOT);
  }
}
