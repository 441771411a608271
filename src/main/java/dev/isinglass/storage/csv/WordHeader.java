package dev.isinglass.storage.csv;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Tells whether a first row of words, above more words, is plainly a header. It is read as one
/// either way; this only decides whether the report warns of that.
final class WordHeader {
  /// What people call columns of text, and seldom put in them.
  private static final Pattern USUAL_NAME =
      Pattern.compile(
          "(?i)(.*[ _.-]|first|last|sur|user|file)?(name|id|code|type|description|label|status)s?"
              + "|key|value|text|title|city|town|country|state|region|place|location|site|station"
              + "|address|e-?mail|url|category|group|class|colou?r|comments?|notes?|remarks?"
              + "|species|genus|platform|source|variable|parameter|units?|word|author|language"
              + "|(col|column|field)[ _]?\\d+");

  /// What all the values of a column may have in common, and its name lack.
  private static final List<Predicate<String>> TRAITS =
      Stream.of("\\d", "\\p{Lu}", "\\p{Ll}", "^\\P{Ll}+$", "^[^_]+$", "[@/:]", "..")
          .map(trait -> Pattern.compile(trait).asPredicate())
          .toList();

  private static final int LONGEST_NAME = 64;

  private WordHeader() {}

  /// No cell comes again in its column, and one is a usual name or unlike all those under it.
  static boolean isPlain(List<String> cells, List<List<String>> below) {
    boolean evidence = false;
    for (int column = 0; column < cells.size(); column++) {
      String cell = cells.get(column);
      List<String> values = valuesOf(below, column);
      if (values.contains(cell)) {
        return false;
      }
      evidence =
          evidence || (!cell.isEmpty() && cell.length() <= LONGEST_NAME && isName(cell, values));
    }
    return evidence;
  }

  private static boolean isName(String cell, List<String> values) {
    if (USUAL_NAME.matcher(cell).matches()) {
      return true;
    }
    return values.isEmpty()
        ? cell.equals(cell.toLowerCase(Locale.ROOT))
        : TRAITS.stream().anyMatch(trait -> !trait.test(cell) && values.stream().allMatch(trait));
  }

  private static List<String> valuesOf(List<List<String>> rows, int column) {
    return rows.stream()
        .filter(row -> column < row.size() && !row.get(column).isEmpty())
        .map(row -> row.get(column))
        .toList();
  }
}
