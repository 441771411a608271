package dev.isinglass.storage.catalog;

/// Matches one name against `*`, `?`, `[a-z]` and `[!a-z]`. Unlike a regular expression, it takes
/// at most the product of the two lengths.
record NamePattern(String pattern) {
  boolean isLiteral() {
    return pattern.chars().noneMatch(c -> c == '*' || c == '?' || c == '[');
  }

  boolean matches(String name) {
    int at = 0;
    int afterStar = -1;
    int retry = 0;
    for (int next = 0; next < name.length(); ) {
      if (at < pattern.length() && pattern.charAt(at) == '*') {
        afterStar = ++at;
        retry = next;
        continue;
      }
      int character = name.codePointAt(next);
      at = at < pattern.length() ? consume(at, character) : -1;
      if (at >= 0) {
        next += Character.charCount(character);
      } else if (afterStar < 0) {
        return false;
      } else {
        at = afterStar;
        next = ++retry;
      }
    }
    while (at < pattern.length() && pattern.charAt(at) == '*') {
      at++;
    }
    return at == pattern.length();
  }

  /// The position after the pattern's element at `at` if that matches the character, else -1.
  private int consume(int at, int character) {
    int element = pattern.codePointAt(at);
    int close = element == '[' ? pattern.indexOf(']', at + 2) : -1;
    if (close < 0) {
      return element == '?' || element == character ? at + Character.charCount(element) : -1;
    }
    boolean negated = pattern.charAt(at + 1) == '!';
    boolean found = false;
    int member = at + (negated ? 2 : 1);
    while (member < close) {
      boolean range = member + 2 < close && pattern.charAt(member + 1) == '-';
      int last = range ? member + 2 : member;
      found |= pattern.charAt(member) <= character && character <= pattern.charAt(last);
      member = last + 1;
    }
    return found != negated ? close + 1 : -1;
  }
}
