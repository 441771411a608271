package dev.isinglass.expr.text;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.Errors;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/// Compiles regular expressions in RE2's syntax, and keeps the last one.
final class Regexes {
  /// RE2 writes out counted repetitions, so `((a{1000}){1000}){1000}` would fill the heap.
  private static final double LARGEST_PROGRAM = 100_000;

  private static final Pattern COUNT = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?\\}");

  private @Nullable RegexMatcher last;
  private int lastWanted;
  private String lastPattern = "";
  private String lastFlags = "";

  /// @param flags PostgreSQL's letters; by default `.` matches a line break
  /// @param wanted the last group that is wanted; see [RegexMatcher]
  RegexMatcher compile(String pattern, String flags, int wanted, Runnable checkCancelled) {
    if (last == null
        || wanted != lastWanted
        || !lastPattern.equals(pattern)
        || !lastFlags.equals(flags)) {
      if (writtenOutSize(pattern) > LARGEST_PROGRAM) {
        throw new IsinglassException(
            ErrorCode.LIMIT,
            "The regular expression " + ValueText.quoteBriefly(pattern) + " is too large");
      }
      try {
        RegexProgram program = new RegexProgram(translate(pattern, options(flags)));
        last = new RegexMatcher(program, wanted, checkCancelled);
        lastWanted = wanted;
        lastPattern = pattern;
        lastFlags = flags;
      } catch (PatternSyntaxException malformed) {
        throw Errors.badValue(
            ValueText.quoteBriefly(pattern)
                + " is not a valid regular expression: "
                + malformed.getDescription());
      }
    }
    return last;
  }

  /// PostgreSQL takes the longest of the alternatives, where RE2 takes the first; only a lazy
  /// quantifier asks for less. Its `\y` is RE2's `\b`.
  private static Pattern translate(String pattern, int options) {
    StringBuilder translated = new StringBuilder();
    boolean alternatives = false;
    boolean lazy = false;
    String previous = "";
    for (int at = 0; at < pattern.length(); at += previous.length()) {
      String item = pattern.substring(at, Math.min(endOfItem(pattern, at), pattern.length()));
      alternatives |= item.equals("|");
      lazy |= item.equals("?") && previous.length() == 1 && "*+?}".contains(previous);
      translated.append(item.equals("\\y") ? "\\b" : item.equals("\\Y") ? "\\B" : item);
      previous = item;
    }
    return Pattern.compile(
        translated.toString(), alternatives && !lazy ? options | Pattern.LONGEST_MATCH : options);
  }

  /// A SIMILAR TO pattern as a regular expression.
  static String fromSimilar(String pattern, String escape) {
    int escapeCode = LikePattern.escapeCode(escape);
    StringBuilder regex = new StringBuilder("^(?:");
    boolean escaped = false;
    boolean inClass = false;
    for (int code : pattern.codePoints().toArray()) {
      if (escaped) {
        regex.append(code < 0x80 ? "\\" : "").appendCodePoint(code);
      } else if (code == '\\' && code != escapeCode) {
        regex.append("\\\\");
      } else if (code != escapeCode) {
        inClass = code == '[' || (inClass && code != ']');
        regex.append(inClass ? Character.toString(code) : outsideClass(code));
      }
      escaped = !escaped && code == escapeCode;
    }
    if (escaped) {
      throw Errors.badValue("A SIMILAR TO pattern must not end with its escape character");
    }
    return regex.append(")$").toString();
  }

  private static String outsideClass(int code) {
    return switch (code) {
      case '%' -> ".*";
      case '_' -> ".";
      case '.', '^', '$' -> "\\" + (char) code;
      default -> Character.toString(code);
    };
  }

  private static int options(String flags) {
    int options = Pattern.DOTALL;
    for (int flag : flags.codePoints().toArray()) {
      options =
          switch (flag) {
            case 'i' -> options | Pattern.CASE_INSENSITIVE;
            case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
            case 'm', 'n' -> (options | Pattern.MULTILINE) & ~Pattern.DOTALL;
            case 's' -> (options | Pattern.DOTALL) & ~Pattern.MULTILINE;
            case 'g' -> options;
            default ->
                throw Errors.badValue(
                    ValueText.quote(Character.toString(flag))
                        + " is no regular expression flag; these are c, g, i, m, n and s");
          };
    }
    return options;
  }

  /// An upper estimate of the pattern's length with its counted repetitions written out.
  private static double writtenOutSize(String pattern) {
    Deque<Double> outerSizes = new ArrayDeque<>();
    double size = 0;
    double lastItem = 0;
    int at = 0;
    while (at < pattern.length()) {
      char next = pattern.charAt(at);
      var count =
          next == '{'
              ? COUNT.matcher(pattern.substring(at, Math.min(at + 21, pattern.length())))
              : null;
      if (count != null && count.lookingAt()) {
        String most =
            count.group(2) == null || count.group(2).isEmpty() ? count.group(1) : count.group(2);
        size += lastItem * Integer.parseInt(most);
        lastItem *= Integer.parseInt(most) + 1.0;
        at += count.end();
        continue;
      }
      if (next == '(') {
        outerSizes.push(size);
        size = 0;
      } else if (next == ')' && !outerSizes.isEmpty()) {
        lastItem = size;
        size += outerSizes.pop();
      } else {
        lastItem = 1;
        size++;
      }
      at = endOfItem(pattern, at);
    }
    return size + outerSizes.stream().mapToDouble(Double::doubleValue).sum();
  }

  /// The index after a character, an escape, a quotation or a class, whose parentheses are plain.
  private static int endOfItem(String pattern, int at) {
    if (pattern.startsWith("\\Q", at)) {
      int end = pattern.indexOf("\\E", at + 2);
      return end < 0 ? pattern.length() : end + 2;
    }
    if (pattern.charAt(at) != '[') {
      return at + (pattern.charAt(at) == '\\' ? 2 : 1);
    }
    int first = at + (pattern.startsWith("[^", at) ? 2 : 1);
    int end = first;
    while (end < pattern.length() && (end == first || pattern.charAt(end) != ']')) {
      int named = pattern.startsWith("[:", end) ? pattern.indexOf(":]", end + 2) : -1;
      end = named >= 0 ? named + 2 : end + (pattern.charAt(end) == '\\' ? 2 : 1);
    }
    return end + 1;
  }
}
