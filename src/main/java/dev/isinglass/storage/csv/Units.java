package dev.isinglass.storage.csv;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// Knows units of measurement as data servers, loggers and people write them under a header.
final class Units {
  private static final int LONGEST = 60;
  private static final String SYMBOL =
      "(?:[kdcmun\u00b5\u03bc]|kilo|hecto|deci|centi|milli|micro|nano)?"
          + "(?:[mgslvwajnk]|hz|pa|eq|mol|atm|(?:bar|mole|meter|metre|gram|liter|litre|second"
          + "|volt|watt|pascal|einstein)s?|siemens)"
          + "|(?:degree|deg|\u00b0)s?[_ ]?(?:[cfktnew]|celsius|north|east|true)?"
          + "|(?:sec|min|minute|hr|hour|day|month|yr|year|knot|kt|count|radian|tonne|mile)s?"
          + "|[hdc%\u2030]|hpa|db|ft|lb|nmi|kn|mph|rad|sr|mo|dy|mn|celsius|kelvin|percent|pp[mbt]"
          + "|psu|pss(?:-?78)?|its-?90|ipts-?68|[nf]tu|utc|gmt|ts|rn|avg|smp|max|tot|std";
  private static final String FACTOR = "(?:" + SYMBOL + ")(?:\\^?-?[1-4]|[\u00b2\u00b3])?";
  private static final Pattern UNIT =
      Pattern.compile(
          "\\[.*]|\\([^\\d].*\\)|[a-z]+ since \\d.*|(?:yyyy|dd|hh|mm)[-/:.dhmsty ]{3,}"
              + "|(?:#|1/)?%s(?:(?:[ /.*_\u00b7]|[ _]per[ _])%s){0,4}".formatted(FACTOR, FACTOR));
  /// What ERDDAP writes under time and position, and no table holds among its values.
  private static final Pattern DECISIVE = Pattern.compile("UTC|degrees_(?:north|east)");
  /// The units of ratios and of salinity in the CF conventions, which look like values.
  private static final Pattern RATIO = Pattern.compile("1|1(?:\\.0)?[eE]-\\d{1,2}|0\\.001");
  private static final Pattern RULE = Pattern.compile("[-=\u2013\u2014]+");

  /// Capitals that records hold for missing, trace or not sampled, unlike K, C and V.
  private static final Pattern FLAG = Pattern.compile("[A-Z&&[^KCV]]|N[A-Z]|MM");
  private static final Pattern BRACKETED = Pattern.compile("\\[.*]|\\(.*\\)");

  private Units() {}

  static String withoutBrackets(String word) {
    return BRACKETED.matcher(word).matches() ? word.substring(1, word.length() - 1).strip() : word;
  }

  /// A unit by its letters, and not merely by its brackets.
  static boolean isKnown(String word) {
    String bare = withoutBrackets(word);
    return isUnit(bare) && !FLAG.matcher(bare).matches();
  }

  static boolean isBracketedUnit(String word) {
    return BRACKETED.matcher(word).matches() && isKnown(word);
  }

  static boolean couldBeUnit(String word) {
    return word.length() <= LONGEST && !isRule(word);
  }

  static boolean couldBeName(String word) {
    return !BRACKETED.matcher(word).matches() && !isRule(word) && !isUnmistakable(word);
  }

  static boolean isRatio(String cell) {
    return RATIO.matcher(cell).matches();
  }

  /// Dashes: no unit, or a line drawn under the header.
  static boolean isRule(String cell) {
    return RULE.matcher(cell).matches();
  }

  /// Whether the words of one row are units, though a few may be unknown.
  static boolean areUnits(List<String> words) {
    return words.stream().anyMatch(DECISIVE.asMatchPredicate()) || areMostlyUnits(words);
  }

  static boolean areMostlyUnits(List<String> words) {
    return words.stream().filter(Units::isUnit).count() * 2 > words.size();
  }

  /// A unit that is neither as short as a code, nor one merely by its brackets.
  static boolean isUnmistakable(String word) {
    return word.length() > 2 && "[(".indexOf(word.charAt(0)) < 0 && isUnit(word);
  }

  static boolean isUnit(String word) {
    return word.length() <= LONGEST && UNIT.matcher(word.toLowerCase(Locale.ROOT)).matches();
  }
}
