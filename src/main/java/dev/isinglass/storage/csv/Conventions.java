package dev.isinglass.storage.csv;

import dev.isinglass.storage.file.MalformedFileException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Chooses each column's notation. Where a column's own cells fit two, the file's other columns
/// decide, and where they cannot, the user must.
final class Conventions {
  private final String delimiter;
  private final CsvOptions options;
  /// The notations that some column can be read in, and in no other.
  private final Set<Notation> proven = EnumSet.noneOf(Notation.class);

  Conventions(List<ColumnProfile> columns, Dialect dialect) {
    this.delimiter = dialect.delimiter();
    this.options = dialect.options();
    for (ColumnProfile column : columns) {
      if (column.candidates().size() == 1) {
        Candidate only = column.candidates().getFirst();
        if (only.notation.isDate()
            ? only.sawUndottedDate
            : only.mattered && !looksLikeCodes(only)) {
          proven.add(only.notation);
        }
      }
    }
  }

  /// Null for text.
  ///
  /// @throws MalformedFileException if the column is ambiguous
  @Nullable Candidate choose(ColumnProfile column) {
    List<Candidate> candidates = column.candidates();
    if (candidates.isEmpty()) {
      return null;
    }
    Candidate first = candidates.getFirst();
    Candidate last = candidates.getLast();
    if (last.notation.isDate() && !first.notation.isDate()) {
      return last; // Eight digits, and the user has said that those are dates.
    }
    Candidate chosen =
        column.firstDoubt() == null || candidates.size() == 1 ? first : settle(column, first, last);
    return column.isDeclared() || !chosen.notation.isNumber() || isNumber(chosen) ? chosen : null;
  }

  private Candidate settle(ColumnProfile column, Candidate first, Candidate second) {
    boolean dates = first.notation.isDate();
    boolean points = !dates && !second.sawDecimalMark;
    // Nobody writes the month first with dots, or 1.234 for a thousand between commas.
    if (dates ? !first.sawUndottedDate : points && delimiter.equals(",")) {
      return first;
    }
    if (proven.contains(first.notation) != proven.contains(second.notation)) {
      return proven.contains(first.notation) ? first : second;
    }
    if (points && !delimiter.equals(";")) {
      return first;
    }
    throw new MalformedFileException(
        (dates
                ? "in column %s, %s could have the day or the month first; say which with"
                    + " read_csv's option date_format => 'DMY' or 'MDY'"
                : "in column %s, %s could have a decimal mark or a thousands separator; name the"
                    + " decimal mark with read_csv's option decimal => '.' or ','")
            .formatted(column.name(), column.firstDoubt()));
  }

  private boolean isNumber(Candidate candidate) {
    if (options.decimal() != null || !candidate.sawPlainSign) {
      return options.decimal() != null;
    }
    boolean commas = candidate.notation == Notation.DECIMAL_COMMA;
    if (looksLikeCodes(candidate)) {
      return proven.contains(Notation.DECIMAL_COMMA) || delimiter.equals(";");
    }
    // Beside 1.5 in a comma-separated file, "1,2" is a list.
    return !(commas && delimiter.equals(",") && proven.contains(Notation.DECIMAL_POINT));
  }

  /// 192.168.100.200 and 555 123 456.
  private static boolean looksLikeCodes(Candidate candidate) {
    return candidate.sawDoubtfulGroups && !candidate.sawDecimalMark;
  }
}
