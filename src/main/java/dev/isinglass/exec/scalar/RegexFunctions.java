package dev.isinglass.exec.scalar;

import com.google.re2j.Matcher;
import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The functions that take a regular expression as their second argument.
final class RegexFunctions {
  private final Regexes regexes = new Regexes();

  private RegexFunctions() {}

  static RowFunction of(Expr.Call call) {
    RegexFunctions functions = new RegexFunctions();
    return switch (call.function()) {
      case SIMILAR_TO -> {
        LastValue<List<String>, String> translated =
            new LastValue<>(key -> Regexes.fromSimilar(key.get(0), key.get(1)));
        yield args ->
            functions
                .regexes
                .compile(translated.of(List.of(args.text(1), args.text(2, "\\"))), "")
                .matches(args.text(0));
      }
      case REGEXP_LIKE -> args -> functions.matcher(args, 2).find();
      case REGEXP_REPLACE -> functions::replace;
      case REGEXP_MATCH -> functions::groups;
      case REGEXP_SUBSTR -> functions::substring;
      case REGEXP_COUNT -> functions::count;
      case REGEXP_SPLIT_TO_ARRAY -> functions::split;
      default -> throw Errors.unexpected(call);
    };
  }

  /// @param flags which argument holds the flags
  private Matcher matcher(Arguments args, int flags) {
    return regexes.compile(args.text(1), args.text(flags, "")).matcher(args.text(0));
  }

  /// The first match at or after a position, from 1. Anchors still see the text before it.
  private static boolean first(Matcher matcher, String text, long from) {
    if (from < 1) {
      throw Errors.badValue("The position to search from counts from 1");
    }
    return from - 1 <= text.codePointCount(0, text.length())
        && matcher.find(TextFunctions.offset(text, from - 1));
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

  private String replace(Arguments args) {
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

  private @Nullable List<@Nullable String> groups(Arguments args) {
    Matcher matcher = matcher(args, 2);
    return matcher.find()
        ? IntStream.rangeClosed(Math.min(1, matcher.groupCount()), matcher.groupCount())
            .<@Nullable String>mapToObj(matcher::group)
            .toList()
        : null;
  }

  private @Nullable String substring(Arguments args) {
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

  private Long count(Arguments args) {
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
  private List<String> split(Arguments args) {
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
