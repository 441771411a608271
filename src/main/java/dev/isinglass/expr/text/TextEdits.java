package dev.isinglass.expr.text;

import static dev.isinglass.expr.function.Implementation.boxed;
import static dev.isinglass.expr.function.Implementation.fast;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.HeapUse;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowArguments;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the slower text functions do to one row. Positions and lengths count code points.
public final class TextEdits {
  private TextEdits() {}

  public static String join(String separator, List<String> pieces) {
    double size = (double) separator.length() * (pieces.size() - 1);
    for (String piece : pieces) {
      size += piece.length();
    }
    HeapUse.checkCharacters(size);
    return String.join(separator, pieces);
  }

  /// The index of the char after `count` code points, or the end.
  static int offset(String text, long count) {
    return count >= text.codePointCount(0, text.length())
        ? text.length()
        : text.offsetByCodePoints(0, (int) count);
  }

  static Object checkLength(long length, Object value) {
    if (length < 0) {
      throw Errors.badValue("A substring cannot have the negative length " + length);
    }
    return value;
  }

  static Implementation trim(Expr.Call call, boolean leading, boolean trailing) {
    if (call.args().size() == 1
        || call.args().get(1).equals(new Expr.Literal(" ", DataType.VARCHAR))) {
      return fast(TextKernels.trimSpaces(leading, trailing));
    }
    return boxed(
        args -> {
          String text = args.text(0);
          int start = 0;
          int end = text.length();
          while (leading && start < end && args.text(1).indexOf(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
          }
          while (trailing && start < end && args.text(1).indexOf(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
          }
          return text.substring(start, end);
        });
  }

  static String pad(String text, long length, String fill, boolean left) {
    long missing = Math.max(length, 0) - text.codePointCount(0, text.length());
    if (missing <= 0 || fill.isEmpty()) {
      return text.substring(0, offset(text, Math.max(length, 0)));
    }
    int each = fill.codePointCount(0, fill.length());
    String padding = repeat(fill, missing / each) + fill.substring(0, offset(fill, missing % each));
    return left ? padding + text : text + padding;
  }

  static String repeat(String text, long times) {
    HeapUse.checkCharacters((double) times * text.length());
    return text.repeat(Math.clamp(times, 0, Integer.MAX_VALUE));
  }

  static String overlay(RowArguments args) {
    String text = args.text(0);
    String replacement = args.text(1);
    if (args.integer(2) < 1) {
      throw Errors.badValue("The position in overlay counts from 1");
    }
    long before = args.integer(2) - 1;
    long resume =
        Math.addExact(before, args.integer(3, replacement.codePointCount(0, replacement.length())));
    return text.substring(0, offset(text, before))
        + replacement
        + text.substring(offset(text, Math.max(resume, 0)));
  }

  static String translate(String text, String from, String to) {
    int[] replacements = to.codePoints().toArray();
    StringBuilder result = new StringBuilder();
    text.codePoints()
        .forEach(
            code -> {
              int index = from.indexOf(code);
              if (index < 0) {
                result.appendCodePoint(code);
              } else if (from.codePointCount(0, index) < replacements.length) {
                result.appendCodePoint(replacements[from.codePointCount(0, index)]);
              }
            });
    return result.toString();
  }

  /// Where the piece that begins at `start` ends.
  private static int endOfPiece(String text, String delimiter, int start) {
    int found = delimiter.isEmpty() ? -1 : text.indexOf(delimiter, start);
    return found < 0 ? text.length() : found;
  }

  /// A NULL delimiter splits between all characters.
  static List<@Nullable String> toList(RowArguments args) {
    String text = args.text(0);
    String delimiter = (String) args.orNull(1);
    List<@Nullable String> pieces = new ArrayList<>();
    int start = 0;
    int end = 0;
    while (end < text.length()) {
      end =
          delimiter == null
              ? text.offsetByCodePoints(start, 1)
              : endOfPiece(text, delimiter, start);
      String piece = text.substring(start, end);
      pieces.add(piece.equals(args.orNull(2)) ? null : piece);
      HeapUse.checkElements(pieces.size());
      start = end + (delimiter == null ? 0 : delimiter.length());
    }
    return pieces;
  }

  static String capitalise(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int code : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(code) : Character.toUpperCase(code));
      inWord = Character.isLetterOrDigit(code);
    }
    return result.toString();
  }

  static String character(long code) {
    if (code < 1
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw Errors.badValue(code + " is not the code of a character");
    }
    return Character.toString((int) code);
  }
}
