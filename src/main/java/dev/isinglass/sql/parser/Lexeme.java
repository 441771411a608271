package dev.isinglass.sql.parser;

/// A token of the user's text.
///
/// @param text without quotes or escapes; for a parameter, its number from 0
/// @param key what [#is] compares: a word in upper case, a symbol, or else nothing
record Lexeme(Type type, String text, String key, int start, int end) {
  enum Type {
    WORD,
    QUOTED_NAME,
    STRING,
    BINARY,
    NUMBER,
    PARAMETER,
    SYMBOL,
    END
  }

  boolean is(String wordOrSymbol) {
    return key.equals(wordOrSymbol);
  }

  boolean isAny(String... wordsOrSymbols) {
    for (String candidate : wordsOrSymbols) {
      if (is(candidate)) {
        return true;
      }
    }
    return false;
  }

  boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME;
  }

  boolean isConstant() {
    return type == Type.STRING || type == Type.NUMBER || type == Type.PARAMETER;
  }
}
