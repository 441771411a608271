package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Splits text into tokens by PostgreSQL's rules, dropping comments.
final class Lexer {
  /// Format characters are invisible, and come with text pasted from pages and files.
  private static final Pattern BLANKS =
      Pattern.compile("(?:[\\p{javaWhitespace}\\p{Z}\\p{Cf}]++|--[^\\n\\r]*+)*+");

  private static final Pattern WORD =
      Pattern.compile("[\\p{L}_][$\\p{javaUnicodeIdentifierPart}&&\\P{javaIdentifierIgnorable}]*+");
  private static final Pattern NUMBER =
      Pattern.compile("(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?");
  private static final Pattern SYMBOL =
      Pattern.compile(
          "!?~~?\\*?|->>?|::|:=|=>|[<>!=]=|<>|\\|\\||<<|>>|@>|<@|&&|[-()\\[\\],.;+*/%^=<>&|:]");
  private static final Pattern QUOTE = Pattern.compile("[EeXx]?'|[\"`]");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$[A-Za-z_]*+\\$");
  private static final Pattern PARAMETER = Pattern.compile("\\?|\\$[1-9][0-9]{0,5}");
  private static final Pattern CODED_CHARACTER =
      Pattern.compile("u\\p{XDigit}{4}|U000\\p{XDigit}{5}|x[0-7]?\\p{XDigit}|(1?[0-7]{1,2})");
  private static final int LONGEST_NUMBER = 1000;

  private final SourceText source;
  private final String text;
  private final Matcher matcher;
  private int at;
  private int start;
  private int questionMarks;
  private boolean numberedParameters;

  Lexer(SourceText source) {
    this.source = source;
    this.text = source.text();
    this.matcher = BLANKS.matcher(text);
  }

  List<Lexeme> all() {
    List<Lexeme> lexemes = new ArrayList<>();
    do {
      lexemes.add(next());
    } while (lexemes.getLast().type() != Lexeme.Type.END);
    return lexemes;
  }

  /// The `END` token stands right after the last one.
  Lexeme next() {
    int end = at;
    while (take(BLANKS) && text.startsWith("/*", at)) {
      skipComment();
    }
    start = at == text.length() ? end : at;
    if (at == text.length()) {
      return token(Lexeme.Type.END, "");
    } else if (take(QUOTE)) {
      return quoted(matcher.group().toUpperCase(Locale.ROOT));
    } else if (take(WORD)) {
      return token(Lexeme.Type.WORD, matcher.group());
    } else if (take(NUMBER)) {
      if (at - start > LONGEST_NUMBER
          || (at < text.length()
              && WORD.matcher("_" + text.substring(at, text.offsetByCodePoints(at, 1)))
                  .matches())) {
        throw error("Malformed number");
      }
      return token(Lexeme.Type.NUMBER, matcher.group());
    } else if (take(SYMBOL)) {
      return token(Lexeme.Type.SYMBOL, matcher.group());
    } else if (take(PARAMETER)) {
      return parameter(matcher.group().substring(1));
    } else if (take(DOLLAR_QUOTE)) {
      int close = text.indexOf(matcher.group(), at);
      if (close < 0) {
        throw error("This " + matcher.group() + " string is never closed");
      }
      at = close + matcher.group().length();
      return token(Lexeme.Type.STRING, text.substring(matcher.end(), close));
    }
    int character = text.codePointAt(at);
    boolean unseen = Character.isISOControl(character) || Character.isSurrogate(text.charAt(at));
    throw error(
        "Unexpected character "
            + (unseen ? "U+%04X".formatted(character) : Character.toString(character)));
  }

  private Lexeme parameter(String digits) {
    numberedParameters |= !digits.isEmpty();
    int number = digits.isEmpty() ? questionMarks++ : Integer.parseInt(digits) - 1;
    if (numberedParameters && questionMarks > 0) {
      throw error("Use either ? or $1 for parameters, not both");
    }
    return token(Lexeme.Type.PARAMETER, Integer.toString(number));
  }

  /// @param opening the quote, after any letter that says how to read the string
  private Lexeme quoted(String opening) {
    char quote = text.charAt(at - 1);
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char next = text.charAt(at++);
      if (next == '\\' && opening.equals("E'") && at < text.length()) {
        value.appendCodePoint(escaped());
      } else if (next != quote) {
        value.append(next);
      } else if (at < text.length() && text.charAt(at) == quote) {
        value.append(text.charAt(at++));
      } else if (quote == '\'') {
        return token(
            opening.equals("X'") ? Lexeme.Type.BINARY : Lexeme.Type.STRING, value.toString());
      } else if (value.isEmpty() || value.indexOf("\0") >= 0) {
        throw error("A quoted name can neither be empty nor hold a zero character");
      } else {
        return token(Lexeme.Type.QUOTED_NAME, value.toString());
      }
    }
    throw error("This " + quote + " is never closed");
  }

  private int escaped() {
    if (take(CODED_CHARACTER)) {
      return matcher.group(1) != null
          ? Integer.parseInt(matcher.group(), 8)
          : Integer.parseInt(matcher.group().substring(1), 16);
    }
    char letter = text.charAt(at++);
    int known = "bfnrt".indexOf(letter);
    return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
  }

  private void skipComment() {
    start = at;
    int depth = 0;
    do {
      if (at >= text.length()) {
        throw error("This comment is never closed");
      }
      int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    } while (depth > 0);
  }

  private boolean take(Pattern pattern) {
    boolean found = matcher.usePattern(pattern).region(at, text.length()).lookingAt();
    at = found ? matcher.end() : at;
    return found;
  }

  private Lexeme token(Lexeme.Type type, String value) {
    if (type == Lexeme.Type.STRING && !StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
      throw error("This string is not valid Unicode");
    }
    boolean plain = type == Lexeme.Type.WORD || type == Lexeme.Type.SYMBOL;
    return new Lexeme(type, value, plain ? value.toUpperCase(Locale.ROOT) : "", start, at);
  }

  private IsinglassException error(String detail) {
    return source.error(ErrorCode.SYNTAX, start, detail);
  }
}
