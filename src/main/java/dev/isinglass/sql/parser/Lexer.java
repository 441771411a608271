package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Splits text into tokens by PostgreSQL's rules, dropping comments.
final class Lexer {
  /// Longest first, so that `<=` is not read as `<`.
  private static final List<String> SYMBOLS =
      List.of(
          "!~~* !~~ ~~* !~* ->> ~~ :: := => <= >= <> != == || ~* !~ << >> -> @> <@ && ( ) [ ] , . ; + - * / % ^ = < > ~ & | :"
              .split(" "));

  private static final Pattern NUMBER =
      Pattern.compile("(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?");
  private static final Pattern DOLLAR = Pattern.compile("\\$(?:([1-9][0-9]{0,5})|[A-Za-z_]*+\\$)");
  private static final Pattern CODED_CHARACTER =
      Pattern.compile("u(\\p{XDigit}{4})|U(000\\p{XDigit}{5})|x([0-7]?\\p{XDigit})|(1?[0-7]{1,2})");
  private static final int LONGEST_NUMBER = 1000;

  private final SourceText source;
  private final String text;
  private final List<Lexeme> lexemes = new ArrayList<>();
  private int at;
  private int start;
  private int questionMarks;
  private boolean numberedParameters;

  Lexer(SourceText source) {
    this.source = source;
    this.text = source.text();
  }

  List<Lexeme> all() {
    while (skipBlanks()) {
      read();
    }
    start = lexemes.isEmpty() ? 0 : lexemes.getLast().end();
    add(Lexeme.Type.END, "");
    return lexemes;
  }

  /// Whether the text starts with one of some words. It reads no further.
  boolean startsWith(Set<String> words) {
    if (!skipBlanks()) {
      return false;
    }
    read();
    return words.contains(lexemes.getFirst().key());
  }

  private void read() {
    char first = text.charAt(at);
    if (first == '\'') {
      add(Lexeme.Type.STRING, quoted(false));
    } else if (first == '"' || first == '`') {
      String name = quoted(false);
      if (name.isEmpty() || name.indexOf('\0') >= 0) {
        throw error("A quoted name can neither be empty nor hold a zero character");
      }
      add(Lexeme.Type.QUOTED_NAME, name);
    } else if (isWordStart(text.codePointAt(at))) {
      word();
    } else if (first == '?') {
      at++;
      parameter(questionMarks++);
    } else if (first == '$') {
      dollar();
    } else if (isDigit(at) || (first == '.' && isDigit(at + 1))) {
      number();
    } else {
      symbol();
    }
  }

  private void word() {
    while (at < text.length() && isWordPart(text.codePointAt(at))) {
      at = text.offsetByCodePoints(at, 1);
    }
    String word = text.substring(start, at);
    boolean quoteFollows = text.startsWith("'", at);
    if (quoteFollows && word.equalsIgnoreCase("E")) {
      add(Lexeme.Type.STRING, quoted(true));
    } else if (quoteFollows && word.equalsIgnoreCase("X")) {
      add(Lexeme.Type.BINARY, quoted(false));
    } else {
      add(Lexeme.Type.WORD, word);
    }
  }

  private void number() {
    Matcher number = matcher(NUMBER);
    at = number.lookingAt() ? number.end() : at;
    if (at - start > LONGEST_NUMBER || (at < text.length() && isWordPart(text.codePointAt(at)))) {
      throw error("Malformed number");
    }
    add(Lexeme.Type.NUMBER, text.substring(start, at));
  }

  private void dollar() {
    Matcher dollar = matcher(DOLLAR);
    if (!dollar.lookingAt()) {
      throw error("Unexpected character $");
    }
    at = dollar.end();
    if (dollar.group(1) != null) {
      numberedParameters = true;
      parameter(Integer.parseInt(dollar.group(1)) - 1);
      return;
    }
    int close = text.indexOf(dollar.group(), at);
    if (close < 0) {
      throw error("This " + dollar.group() + " string is never closed");
    }
    at = close + dollar.group().length();
    add(Lexeme.Type.STRING, text.substring(dollar.end(), close));
  }

  private void parameter(int number) {
    if (numberedParameters && questionMarks > 0) {
      throw error("Use either ? or $1 for parameters, not both");
    }
    add(Lexeme.Type.PARAMETER, Integer.toString(number));
  }

  private void symbol() {
    for (String symbol : SYMBOLS) {
      if (text.startsWith(symbol, at)) {
        at += symbol.length();
        add(Lexeme.Type.SYMBOL, symbol);
        return;
      }
    }
    int character = text.codePointAt(at);
    throw error(
        "Unexpected character "
            + (Character.isISOControl(character) || Character.isSurrogate(text.charAt(at))
                ? String.format(Locale.ROOT, "U+%04X", character)
                : Character.toString(character)));
  }

  private String quoted(boolean backslashEscapes) {
    char quote = text.charAt(at++);
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char next = text.charAt(at++);
      if (next == '\\' && backslashEscapes && at < text.length()) {
        value.appendCodePoint(escaped());
      } else if (next != quote) {
        value.append(next);
      } else if (at < text.length() && text.charAt(at) == quote) {
        value.append(text.charAt(at++));
      } else {
        return value.toString();
      }
    }
    throw error("This " + quote + " is never closed");
  }

  private int escaped() {
    Matcher coded = matcher(CODED_CHARACTER);
    if (coded.lookingAt()) {
      at = coded.end();
      return coded.group(4) != null
          ? Integer.parseInt(coded.group(), 8)
          : Integer.parseInt(coded.group().substring(1), 16);
    }
    char letter = text.charAt(at++);
    int known = "bfnrt".indexOf(letter);
    return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
  }

  /// Whether a token follows.
  private boolean skipBlanks() {
    while (at < text.length()) {
      start = at;
      char next = text.charAt(at);
      // Format characters are invisible, and come with text pasted from pages and files.
      if (Character.isWhitespace(next)
          || Character.isSpaceChar(next)
          || Character.getType(next) == Character.FORMAT) {
        at++;
      } else if (text.startsWith("--", at)) {
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        skipComment();
      } else {
        return true;
      }
    }
    return false;
  }

  private void skipComment() {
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

  private void add(Lexeme.Type type, String value) {
    if (type == Lexeme.Type.STRING && !StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
      throw error("This string is not valid Unicode");
    }
    String key =
        type == Lexeme.Type.WORD
            ? value.toUpperCase(Locale.ROOT)
            : type == Lexeme.Type.SYMBOL ? value : "";
    lexemes.add(new Lexeme(type, value, key, start, at));
  }

  private Matcher matcher(Pattern pattern) {
    return pattern.matcher(text).region(at, text.length());
  }

  private boolean isDigit(int index) {
    return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }

  private static boolean isWordStart(int character) {
    return character == '_' || Character.isLetter(character);
  }

  private static boolean isWordPart(int character) {
    return character == '$'
        || (Character.isUnicodeIdentifierPart(character)
            && !Character.isIdentifierIgnorable(character));
  }

  private IsinglassException error(String detail) {
    return source.error(ErrorCode.SYNTAX, start, detail);
  }
}
