package dev.isinglass.storage.csv;

import java.nio.charset.StandardCharsets;

/// A reused view of one cell's UTF-8.
final class CsvCell {
  private static final int LONGEST_SHOWN = 40;

  byte[] bytes = new byte[0];
  int from;
  int to;
  boolean quoted;

  static CsvCell of(String text) {
    CsvCell cell = new CsvCell();
    cell.bytes = text.getBytes(StandardCharsets.UTF_8);
    cell.to = cell.bytes.length;
    return cell;
  }

  int length() {
    return to - from;
  }

  boolean isEmpty() {
    return from == to;
  }

  /// Drops spaces, no-break spaces and control characters from both ends, and from the start the
  /// zero-width space that a byte-order mark becomes where files were joined.
  CsvCell strip() {
    while (from < to && (isSpace(bytes[from]) || isNoBreakSpace(from) || isZeroWidth(from))) {
      from += isSpace(bytes[from]) ? 1 : isNoBreakSpace(from) ? 2 : 3;
    }
    while (from < to && (isSpace(bytes[to - 1]) || isNoBreakSpace(to - 2))) {
      to -= isSpace(bytes[to - 1]) ? 1 : 2;
    }
    return this;
  }

  /// Whether the bytes from `at` on start with a lower-case ASCII word, in any case.
  boolean hasWord(int at, String word) {
    if (to - at < word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if ((bytes[at + i] | 0x20) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /// Whether the bytes from `at` to the end are the word.
  boolean endsAs(int at, String word) {
    return to - at == word.length() && hasWord(at, word);
  }

  /// 1 for true, 0 for false, else -1.
  ///
  /// @param declared whether the column is known to hold truth values, so that `y` and `1` are too
  int truth(boolean declared) {
    if (endsAs(from, "true") || (declared && isOneOf("t", "y", "yes", "1"))) {
      return 1;
    }
    return endsAs(from, "false") || (declared && isOneOf("f", "n", "no", "0")) ? 0 : -1;
  }

  /// For a message.
  String shown() {
    String text = toString();
    return "'"
        + (text.codePointCount(0, text.length()) > LONGEST_SHOWN
            ? text.substring(0, text.offsetByCodePoints(0, LONGEST_SHOWN)) + "\u2026"
            : text)
        + "'";
  }

  @Override
  public String toString() {
    return new String(bytes, from, length(), StandardCharsets.UTF_8);
  }

  private boolean isOneOf(String first, String second, String third, String fourth) {
    return endsAs(from, first)
        || endsAs(from, second)
        || endsAs(from, third)
        || endsAs(from, fourth);
  }

  private static boolean isSpace(byte value) {
    return value >= 0 && value <= ' ';
  }

  private boolean isZeroWidth(int at) {
    return bytes[at] == (byte) 0xEF
        && at + 2 < to
        && bytes[at + 1] == (byte) 0xBB
        && bytes[at + 2] == (byte) 0xBF;
  }

  private boolean isNoBreakSpace(int at) {
    return at >= from && at + 1 < to && bytes[at] == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0;
  }
}
