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
      case REGEXP_LIKE -> args -> functions.matcher(args, 1, 2).find();
      case REGEXP_REPLACE -> functions::replace;
      case REGEXP_MATCH -> functions::groups;
      case REGEXP_SUBSTR -> functions::substring;
      case REGEXP_COUNT -> functions::count;
      case REGEXP_SPLIT_TO_ARRAY -> functions::split;
      default -> throw Errors.unexpected(call);
    };
  }

  /// @param from the position, from 1, at which the text begins
  /// @param flags which argument holds the flags
  private Matcher matcher(Arguments args, long from, int flags) {
    String text = args.text(0);
    if (from < 1) {
      throw Errors.badValue("The position to search from counts from 1");
    }
    return regexes
        .compile(args.text(1), args.text(flags, ""))
        .matcher(from == 1 ? text : text.substring(TextFunctions.offset(text, from - 1)));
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
    Matcher matcher = matcher(args, 1, 3);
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
    Matcher matcher = matcher(args, 1, 2);
    return matcher.find()
        ? IntStream.rangeClosed(Math.min(1, matcher.groupCount()), matcher.groupCount())
            .<@Nullable String>mapToObj(matcher::group)
            .toList()
        : null;
  }

  private @Nullable String substring(Arguments args) {
    Matcher matcher = matcher(args, args.integer(2, 1), 4);
    long occurrence = args.integer(3, 1);
    long group = args.integer(5, 0);
    if (occurrence < 1 || group < 0) {
      throw Errors.badValue("In regexp_substr matches count from 1, and groups from 0");
    }
    for (long seen = 0; seen < occurrence; seen++) {
      if (!matcher.find()) {
        return null;
      }
    }
    return group > Math.max(1, matcher.groupCount())
        ? null
        : matcher.group((int) Math.min(group, matcher.groupCount()));
  }

  private Long count(Arguments args) {
    Matcher matcher = matcher(args, args.integer(2, 1), 3);
    String searched =
        args.text(0).substring(TextFunctions.offset(args.text(0), args.integer(2, 1) - 1));
    long count = 0;
    while (next(matcher, searched)) {
      count++;
    }
    return count;
  }

  /// An empty match does not split at either end of the text, or straight after another match.
  private List<String> split(Arguments args) {
    String text = args.text(0);
    Matcher matcher = matcher(args, 1, 2);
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
