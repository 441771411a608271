package dev.isinglass.storage.csv;

/// How text is cut into cells.
///
/// @param padded whether spaces may stand around quotes, which takes FastCSV's slower parser
record Dialect(String delimiter, boolean padded, CsvOptions options) {
  /// The delimiter of columns that are aligned with runs of blanks.
  static final String BLANKS = "\\s+";

  boolean isAligned() {
    return delimiter.equals(BLANKS);
  }

  /// What the parser finds between two cells.
  String separator() {
    return isAligned() ? AlignedReader.SEPARATOR : delimiter;
  }

  Dialect withPadding() {
    return new Dialect(delimiter, true, options);
  }
}
