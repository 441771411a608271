package dev.isinglass.report;

/// Something that did not stop a query, but that whoever relies on its answer should know.
///
/// @param detail a sentence that names the place, and the option that settles it if there is one
public record Warning(Code code, String detail) {
  private static final int LONGEST_DETAIL = 1000;

  public enum Code {
    /// Lines of a text file were taken for something other than data.
    LINES_LEFT_OUT,
    /// A text file does not say what its encoding is.
    ENCODING_GUESSED,
    /// The first row of a text file could be its header or data.
    HEADER_GUESSED,
    /// The files of one table give a column different units.
    UNITS_DIFFER,
    /// The files of one table have different grids.
    GRIDS_DIFFER,
    /// A materialized view is older than what it was made from.
    STALE_VIEW,
    /// Listing a table's files took most of the query's time.
    SLOW_LISTING,
    /// Text in a CSV result was changed so that a spreadsheet will not run it.
    FORMULAS_GUARDED
  }

  /// Cuts a long detail short, since it may quote a file.
  public Warning {
    if (detail.codePointCount(0, detail.length()) > LONGEST_DETAIL) {
      detail = detail.substring(0, detail.offsetByCodePoints(0, LONGEST_DETAIL - 1)) + "\u2026";
    }
  }
}
