package dev.isinglass.expr.text;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.optional;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.function.Implementation.inPlace;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.HeapUse;
import dev.isinglass.expr.function.LastValue;
import dev.isinglass.expr.function.RowCursor;
import dev.isinglass.expr.function.RowKernel;
import dev.isinglass.expr.function.RowOutput;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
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
          .runs(_ -> inPlace(new RegexFunctions()::finds));

  public static final BuiltinFunction REGEXP_SUBSTR =
      function(
              "regexp_substr(text, pattern [, from [, n [, flags [, group]]]])",
              "The nth match.",
              optional(2, VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT, VARCHAR, BIGINT))
          .runs(_ -> inPlace(new RegexFunctions()::substring));

  public static final BuiltinFunction REGEXP_SPLIT_TO_ARRAY =
      function(
              "regexp_split_to_array(text, pattern [, flags])",
              "The pieces between matches.",
              TO_TEXTS)
          .runs(_ -> inPlace(new RegexFunctions()::split));

  public static final List<BuiltinFunction> ALL =
      List.of(
          REGEXP_LIKE,
          REGEXP_SUBSTR,
          REGEXP_SPLIT_TO_ARRAY,
          function(
                  "regexp_replace(text, pattern, replacement [, flags])",
                  "Replaces the first match, or all with the flag g.",
                  optional(3, VARCHAR, VARCHAR, VARCHAR, VARCHAR, VARCHAR))
              .runs(_ -> inPlace(new RegexFunctions()::replace)),
          function(
                  "regexp_extract(text, pattern [, group [, flags]])",
                  "The first match, or one of its groups; empty if there is none.",
                  optional(2, VARCHAR, VARCHAR, VARCHAR, BIGINT, VARCHAR))
              .runs(_ -> inPlace(new RegexFunctions()::extract)),
          function(
                  "regexp_match(text, pattern [, flags])",
                  "The groups of the first match.",
                  TO_TEXTS)
              .runs(_ -> inPlace(new RegexFunctions()::groups)),
          function(
                  "regexp_count(text, pattern [, from [, flags]])",
                  "The number of matches.",
                  optional(2, INTEGER, VARCHAR, VARCHAR, BIGINT, VARCHAR))
              .runs(_ -> inPlace(new RegexFunctions()::count)));

  private final Regexes regexes = new Regexes();

  private final LastValue<String, Replacement> replacements = new LastValue<>(Replacement::new);

  private RegexFunctions() {}

  /// `SIMILAR TO`, for one worker.
  public static RowKernel similarTo() {
    Regexes regexes = new Regexes();
    LastValue<List<String>, String> translated =
        new LastValue<>(key -> Regexes.fromSimilar(key.get(0), key.get(1)));
    return (args, out) -> {
      String pattern = translated.of(List.of(args.text(1), args.text(2, "\\")));
      RegexMatcher matcher =
          regexes.compile(pattern, "", RegexMatcher.WHOLE_TEXT, args.cancellationCheck());
      out.truth(first(matcher, args));
    };
  }

  private void finds(RowCursor args, RowOutput out) {
    out.truth(first(matcher(args, 2, RegexMatcher.ANY_PART), args));
  }

  /// @param flags which argument holds the flags
  private RegexMatcher matcher(RowCursor args, int flags, int lastGroup) {
    return regexes.compile(args.text(1), args.text(flags, ""), lastGroup, args.cancellationCheck());
  }

  private static boolean first(RegexMatcher matcher, RowCursor args) {
    int start = args.start(0);
    return matcher.find(args.bytes(0), start, start, args.end(0));
  }

  /// The first match at or after a position, from 1. Anchors still see the text before it.
  private static boolean first(RegexMatcher matcher, RowCursor args, long position) {
    if (position < 1) {
      throw Errors.badValue("The position to search from counts from 1");
    }
    int from = Utf8.skip(args.bytes(0), args.start(0), args.end(0), position - 1);
    return from >= 0 && matcher.find(args.bytes(0), args.start(0), from, args.end(0));
  }

  private static boolean next(RegexMatcher matcher, RowCursor args) {
    return matcher.findNext(args.bytes(0), args.start(0), args.end(0));
  }

  private void replace(RowCursor args, RowOutput out) {
    Replacement replacement = replacements.of(args.text(2));
    RegexMatcher matcher = matcher(args, 3, replacement.lastGroup());
    boolean all = args.text(3, "").indexOf('g') >= 0;
    Buffer text = args.bytes(0);
    int copied = args.start(0);
    int given = args.end(0) - copied;
    out.begin();
    for (boolean found = first(matcher, args); found; found = all && next(matcher, args)) {
      replacement.write(matcher, text, given, out.append(text, copied, matcher.start(0)));
      copied = matcher.end(0);
    }
    out.append(text, copied, args.end(0)).endWithin(given);
  }

  private void groups(RowCursor args, RowOutput out) {
    RegexMatcher matcher = matcher(args, 2, Integer.MAX_VALUE);
    if (!first(matcher, args)) {
      out.missing();
      return;
    }
    List<@Nullable String> groups = new ArrayList<>();
    long size = 0;
    for (int group = Math.min(1, matcher.groupCount()); group <= matcher.groupCount(); group++) {
      int end = matcher.end(group);
      size += end - matcher.start(group);
      HeapUse.checkBytes(size);
      groups.add(end < 0 ? null : piece(args, matcher.start(group), end));
    }
    out.boxed(groups);
  }

  private void substring(RowCursor args, RowOutput out) {
    long occurrence = args.integer(3, 1);
    int group = Math.clamp(args.integer(5, 0), -1, Integer.MAX_VALUE);
    RegexMatcher matcher = matcher(args, 4, group);
    if (occurrence < 1 || group < 0) {
      throw Errors.badValue("In regexp_substr matches count from 1, and groups from 0");
    }
    boolean found = first(matcher, args, args.integer(2, 1));
    for (long seen = 1; found && seen < occurrence; seen++) {
      found = next(matcher, args);
    }
    int shown = Math.min(group, matcher.groupCount());
    if (!found || group > Math.max(1, shown) || matcher.end(shown) < 0) {
      out.missing();
    } else {
      out.begin().append(args.bytes(0), matcher.start(shown), matcher.end(shown)).end();
    }
  }

  private void extract(RowCursor args, RowOutput out) {
    int group = Math.clamp(args.integer(2, 0), -1, Integer.MAX_VALUE);
    RegexMatcher matcher = matcher(args, 3, group);
    if (group < 0 || group > matcher.groupCount()) {
      throw Errors.badValue(
          "regexp_extract asks for group %d, but its pattern's groups run from 0 to %d"
              .formatted(args.integer(2), matcher.groupCount()));
    }
    out.begin();
    if (first(matcher, args) && matcher.end(group) >= 0) {
      out.append(args.bytes(0), matcher.start(group), matcher.end(group));
    }
    out.end();
  }

  private void count(RowCursor args, RowOutput out) {
    RegexMatcher matcher = matcher(args, 3, 0);
    long count = 0;
    for (boolean found = first(matcher, args, args.integer(2, 1));
        found;
        found = next(matcher, args)) {
      count++;
    }
    out.integer(count);
  }

  /// An empty match does not split at either end of the text, or straight after another match.
  private void split(RowCursor args, RowOutput out) {
    RegexMatcher matcher = matcher(args, 2, 0);
    List<String> pieces = new ArrayList<>();
    int start = args.start(0);
    int end = args.end(0);
    HeapUse.checkBytes(end - start);
    for (boolean found = first(matcher, args); found; found = next(matcher, args)) {
      if (matcher.end(0) > start && matcher.start(0) < end) {
        pieces.add(piece(args, start, matcher.start(0)));
        HeapUse.checkElements(pieces.size());
        start = matcher.end(0);
      }
    }
    pieces.add(piece(args, start, end));
    out.boxed(pieces);
  }

  private static String piece(RowCursor args, int start, int end) {
    return new String(args.bytes(0).toArray(start, end - start), StandardCharsets.UTF_8);
  }
}
