package dev.isinglass.sql.parser;

import java.util.Arrays;

/// A token of the user's text.
///
/// @param text without quotes or escapes; for a parameter, its number from 0
/// @param key what [#is] compares: a word in upper case, a symbol, or else nothing
public record Lexeme(Type type, String text, String key, int start, int end) {
  public enum Type {
    WORD,
    QUOTED_NAME,
    STRING,
    BINARY,
    NUMBER,
    PARAMETER,
    SYMBOL,
    END
  }

  public boolean is(String wordOrSymbol) {
    return key.equals(wordOrSymbol);
  }

  public boolean isAny(String... wordsOrSymbols) {
    return Arrays.asList(wordsOrSymbols).contains(key);
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME;
  }

  public boolean isConstant() {
    return type == Type.STRING || type == Type.NUMBER || type == Type.PARAMETER;
  }
}
