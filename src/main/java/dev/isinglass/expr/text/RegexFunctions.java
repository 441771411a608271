package dev.isinglass.expr.text;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.optional;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.function.Implementation.boxed;

import com.google.re2j.Matcher;
import dev.isinglass.column.DataType;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.HeapUse;
import dev.isinglass.expr.function.LastValue;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.expr.function.RowFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The functions that take a regular expression as their second argument. Patterns are RE2's.
public final class RegexFunctions {
  private static final TypeRule TO_TEXTS =
      optional(2, DataType.list(VARCHAR), VARCHAR, VARCHAR, VARCHAR);

  public static final BuiltinFunction REGEXP_LIKE =
      function(
              "regexp_like|regexp_matches(text, pattern [, flags])",
              "Matches somewhere; text ~ pattern.",
              optional(2, BOOLEAN, VARCHAR, VARCHAR, VARCHAR))
          .runs(_ -> boxed(new RegexFunctions()::finds));

  public static final BuiltinFunction REGEXP_SUBSTR =
      function(
              "regexp_substr(text, pattern [, from [, n [, flags [, group]]]])",
              "The nth match.",
              optional(2, VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT, VARCHAR, BIGINT))
          .runs(_ -> boxed(new RegexFunctions()::substring));

  public static final BuiltinFunction REGEXP_SPLIT_TO_ARRAY =
      function(
              "regexp_split_to_array(text, pattern [, flags])",
              "The pieces between matches.",
              TO_TEXTS)
          .runs(_ -> boxed(new RegexFunctions()::split));

  public static final List<BuiltinFunction> ALL =
      List.of(
          REGEXP_LIKE,
          REGEXP_SUBSTR,
          REGEXP_SPLIT_TO_ARRAY,
          function(
                  "regexp_replace(text, pattern, replacement [, flags])",
                  "Replaces the first match, or all with the flag g.",
                  optional(3, VARCHAR, VARCHAR, VARCHAR, VARCHAR, VARCHAR))
              .runs(_ -> boxed(new RegexFunctions()::replace)),
          function(
                  "regexp_match(text, pattern [, flags])",
                  "The groups of the first match.",
                  TO_TEXTS)
              .runs(_ -> boxed(new RegexFunctions()::groups)),
          function(
                  "regexp_count(text, pattern [, from [, flags]])",
                  "The number of matches.",
                  optional(2, INTEGER, VARCHAR, VARCHAR, BIGINT, VARCHAR))
              .runs(_ -> boxed(new RegexFunctions()::count)));

  private final Regexes regexes = new Regexes();

  private RegexFunctions() {}

  /// `SIMILAR TO`, for one worker.
  public static RowFunction similarTo() {
    Regexes regexes = new Regexes();
    LastValue<List<String>, String> translated =
        new LastValue<>(key -> Regexes.fromSimilar(key.get(0), key.get(1)));
    return args ->
        regexes
            .compile(translated.of(List.of(args.text(1), args.text(2, "\\"))), "")
            .matches(args.text(0));
  }

  private Boolean finds(RowArguments args) {
    return matcher(args, 2).find();
  }

  /// @param flags which argument holds the flags
  private Matcher matcher(RowArguments args, int flags) {
    return regexes.compile(args.text(1), args.text(flags, "")).matcher(args.text(0));
  }

  /// The first match at or after a position, from 1. Anchors still see the text before it.
  private static boolean first(Matcher matcher, String text, long from) {
    if (from < 1) {
      throw Errors.badValue("The position to search from counts from 1");
    }
    return from - 1 <= text.codePointCount(0, text.length())
        && matcher.find(TextEdits.offset(text, from - 1));
  }

  /// The next match. After an empty one RE2/J moves on by a char, which may be half a character.
  private static boolean next(Matcher matcher, String text) {
    boolean found = matcher.find();
    while (found
        && matcher.start() < text.length()
        && Character.isLowSurrogate(text.charAt(matcher.start()))) {
      found = matcher.find();
    }
    return found;
  }

  private String replace(RowArguments args) {
    String text = args.text(0);
    Matcher matcher = matcher(args, 3);
    boolean all = args.text(3, "").indexOf('g') >= 0;
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (boolean found = next(matcher, text); found; found = all && next(matcher, text)) {
      result.append(text, copied, matcher.start());
      expand(args.text(2), matcher, result);
      copied = matcher.end();
    }
    return result.append(text, copied, text.length()).toString();
  }

  /// `\1` to `\9` stand for groups, `\&` for the match and `\\` for a backslash.
  private static void expand(String replacement, Matcher matcher, StringBuilder result) {
    int at = 0;
    while (at < replacement.length()) {
      char next = replacement.charAt(at++);
      int group =
          next == '\\' && at < replacement.length()
              ? "&123456789\\".indexOf(replacement.charAt(at))
              : -1;
      if (group < 0 || group > 9) {
        result.append(next);
      } else if (group <= matcher.groupCount()) {
        result.append(Objects.requireNonNullElse(matcher.group(group), ""));
      }
      at += group < 0 ? 0 : 1;
      HeapUse.checkCharacters(result.length());
    }
  }

  private @Nullable List<@Nullable String> groups(RowArguments args) {
    Matcher matcher = matcher(args, 2);
    return matcher.find()
        ? IntStream.rangeClosed(Math.min(1, matcher.groupCount()), matcher.groupCount())
            .<@Nullable String>mapToObj(matcher::group)
            .toList()
        : null;
  }

  private @Nullable String substring(RowArguments args) {
    Matcher matcher = matcher(args, 4);
    String text = args.text(0);
    long occurrence = args.integer(3, 1);
    long group = args.integer(5, 0);
    if (occurrence < 1 || group < 0) {
      throw Errors.badValue("In regexp_substr matches count from 1, and groups from 0");
    }
    for (long seen = 0; seen < occurrence; seen++) {
      if (!(seen == 0 ? first(matcher, text, args.integer(2, 1)) : next(matcher, text))) {
        return null;
      }
    }
    return group > Math.max(1, matcher.groupCount())
        ? null
        : matcher.group((int) Math.min(group, matcher.groupCount()));
  }

  private Long count(RowArguments args) {
    Matcher matcher = matcher(args, 3);
    String text = args.text(0);
    long count = 0;
    for (boolean found = first(matcher, text, args.integer(2, 1));
        found;
        found = next(matcher, text)) {
      count++;
    }
    return count;
  }

  /// An empty match does not split at either end of the text, or straight after another match.
  private List<String> split(RowArguments args) {
    String text = args.text(0);
    Matcher matcher = matcher(args, 2);
    List<String> pieces = new ArrayList<>();
    int start = 0;
    while (next(matcher, text)) {
      if (matcher.end() > start && matcher.start() < text.length()) {
        pieces.add(text.substring(start, matcher.start()));
        HeapUse.checkElements(pieces.size());
        start = matcher.end();
      }
    }
    pieces.add(text.substring(start));
    return pieces;
  }
}
