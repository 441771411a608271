package dev.isinglass.exec.scalar;

import static dev.isinglass.exec.scalar.Implementation.boxed;
import static dev.isinglass.exec.scalar.Implementation.fast;
import static dev.isinglass.exec.scalar.Implementation.seeingNullsFrom;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.ValueText;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The text functions. Positions and lengths count code points.
final class TextFunctions {

  private TextFunctions() {}

  static Implementation of(Expr.Call call) {
    boolean binary = call.args().getFirst().type().kind() == Kind.VARBINARY;
    return switch (call.function()) {
      case LENGTH -> fast(binary ? TextKernels::byteLength : TextKernels::characterLength);
      case OCTET_LENGTH -> fast(TextKernels::byteLength);
      case UPPER, LOWER -> fast(TextKernels.changeCase(call.function() == Builtin.UPPER));
      case LEFT, RIGHT -> fast(TextKernels.side(call.function() == Builtin.LEFT));
      // The kernel gives up only where some row fails, so the other rows' values are never seen.
      case SUBSTRING ->
          Implementation.of(
              TextKernels::substring, args -> checkLength(args.integer(2), args.get(0)));
      case BTRIM, LTRIM, RTRIM ->
          trim(call, call.function() != Builtin.RTRIM, call.function() != Builtin.LTRIM);
      case CONCAT -> seeingNullsFrom(0, args -> join("", args, 0));
      case CONCAT_WS -> seeingNullsFrom(1, args -> join(args.text(0), args, 1));
      case LPAD, RPAD ->
          boxed(
              args ->
                  pad(
                      args.text(0),
                      args.integer(1),
                      args.text(2, " "),
                      call.function() == Builtin.LPAD));
      case REPLACE -> boxed(args -> replace(args.text(0), args.text(1), args.text(2)));
      case OVERLAY -> boxed(TextFunctions::overlay);
      case TRANSLATE -> boxed(args -> translate(args.text(0), args.text(1), args.text(2)));
      case SPLIT_PART -> boxed(args -> part(args.text(0), args.text(1), args.integer(2)));
      case REVERSE -> boxed(args -> new StringBuilder(args.text(0)).reverse().toString());
      case REPEAT -> boxed(args -> repeat(args.text(0), args.integer(1)));
      case INITCAP -> boxed(args -> capitalise(args.text(0)));
      case CHR -> boxed(args -> character(args.integer(0)));
      case ASCII -> boxed(args -> args.text(0).isEmpty() ? 0L : (long) args.text(0).codePointAt(0));
      case TO_HEX -> {
        long mask = call.args().getFirst().type().kind() == Kind.BIGINT ? -1 : 0xFFFF_FFFFL;
        yield boxed(args -> Long.toHexString(args.integer(0) & mask));
      }
      case MD5, SHA256 -> hash(call.function() == Builtin.MD5);
      case ENCODE ->
          boxed(
              args ->
                  isHex(args.text(1))
                      ? HexFormat.of().formatHex(args.bytes(0))
                      : Base64.getEncoder().encodeToString(args.bytes(0)));
      case DECODE -> boxed(args -> decode(args.text(0), args.text(1)));
      case STRING_TO_ARRAY -> seeingNullsFrom(1, TextFunctions::toList);
      default -> throw Errors.unexpected(call);
    };
  }

  static String join(String separator, List<String> pieces) {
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

  private static Object checkLength(long length, Object value) {
    if (length < 0) {
      throw Errors.badValue("A substring cannot have the negative length " + length);
    }
    return value;
  }

  private static Implementation trim(Expr.Call call, boolean leading, boolean trailing) {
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

  private static String join(String separator, Arguments args, int from) {
    List<String> pieces = new ArrayList<>();
    for (int i = from; i < args.count(); i++) {
      if (args.orNull(i) instanceof String piece) {
        pieces.add(piece);
      }
    }
    return join(separator, pieces);
  }

  private static String pad(String text, long length, String fill, boolean left) {
    long missing = Math.max(length, 0) - text.codePointCount(0, text.length());
    if (missing <= 0 || fill.isEmpty()) {
      return text.substring(0, offset(text, Math.max(length, 0)));
    }
    int each = fill.codePointCount(0, fill.length());
    String padding = repeat(fill, missing / each) + fill.substring(0, offset(fill, missing % each));
    return left ? padding + text : text + padding;
  }

  private static String repeat(String text, long times) {
    HeapUse.checkCharacters((double) times * text.length());
    return text.repeat(Math.clamp(times, 0, Integer.MAX_VALUE));
  }

  private static String overlay(Arguments args) {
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

  private static String translate(String text, String from, String to) {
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

  private static int countPieces(String text, String delimiter) {
    int count = 1;
    for (int end = endOfPiece(text, delimiter, 0); end < text.length(); count++) {
      end = endOfPiece(text, delimiter, end + delimiter.length());
    }
    return count;
  }

  private static String replace(String text, String from, String to) {
    if (to.length() > from.length()) {
      HeapUse.checkCharacters(
          text.length() + (countPieces(text, from) - 1.0) * (to.length() - from.length()));
    }
    return from.isEmpty() ? text : text.replace(from, to);
  }

  private static String part(String text, String delimiter, long position) {
    if (position == 0) {
      throw Errors.badValue("The position in split_part must not be 0");
    }
    long index = position > 0 ? position - 1 : countPieces(text, delimiter) + position;
    int start = 0;
    int end = endOfPiece(text, delimiter, 0);
    for (; index > 0 && end < text.length(); index--) {
      start = end + delimiter.length();
      end = endOfPiece(text, delimiter, start);
    }
    return index == 0 ? text.substring(start, end) : "";
  }

  /// A NULL delimiter splits between all characters.
  private static List<@Nullable String> toList(Arguments args) {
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

  private static String capitalise(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int code : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(code) : Character.toUpperCase(code));
      inWord = Character.isLetterOrDigit(code);
    }
    return result.toString();
  }

  private static String character(long code) {
    if (code < 1
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw Errors.badValue(code + " is not the code of a character");
    }
    return Character.toString((int) code);
  }

  private static Implementation hash(boolean md5) {
    try {
      MessageDigest digest = MessageDigest.getInstance(md5 ? "MD5" : "SHA-256");
      return boxed(
          args ->
              md5
                  ? HexFormat.of().formatHex(digest.digest(args.bytes(0)))
                  : digest.digest(args.bytes(0)));
    } catch (NoSuchAlgorithmException missing) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "This Java runtime lacks the hash: " + missing.getMessage(),
          missing);
    }
  }

  private static boolean isHex(String format) {
    if (!format.equalsIgnoreCase("hex") && !format.equalsIgnoreCase("base64")) {
      throw Errors.badValue(
          "The format must be 'hex' or 'base64', not " + ValueText.quoteBriefly(format));
    }
    return format.equalsIgnoreCase("hex");
  }

  private static byte[] decode(String text, String format) {
    String compact = text.replaceAll("\\s", "");
    try {
      return isHex(format) ? HexFormat.of().parseHex(compact) : Base64.getDecoder().decode(compact);
    } catch (IllegalArgumentException malformed) {
      throw Errors.badValue(ValueText.quoteBriefly(text) + " is not valid " + format);
    }
  }
}
