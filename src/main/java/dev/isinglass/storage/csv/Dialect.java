package dev.isinglass.storage.csv;

/// How text is cut into cells.
///
/// @param padded whether spaces may stand around quotes, which takes FastCSV's slower parser
record Dialect(String delimiter, boolean padded, CsvOptions options) {
  Dialect withPadding() {
    return new Dialect(delimiter, true, options);
  }
}
