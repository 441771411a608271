package dev.isinglass.storage.csv;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The named arguments of `read_csv`. What is null is found from the file.
///
/// @param quote empty for none, like `escape` and `comment`
/// @param quoteGiven whether the user named it, which settles any doubt; `commentGiven` likewise
/// @param types by lower-case column name
record CsvOptions(
    @Nullable String delimiter,
    String quote,
    String escape,
    String comment,
    boolean quoteGiven,
    boolean commentGiven,
    @Nullable Boolean header,
    @Nullable Long skip,
    @Nullable Long skipAfterHeader,
    @Nullable Long skipFooter,
    long maxRows,
    @Nullable Charset encoding,
    @Nullable Notation decimal,
    @Nullable Notation dateOrder,
    boolean compactDates,
    NullMarkers nulls,
    boolean allText,
    List<String> names,
    Map<String, DataType> types,
    boolean trim,
    boolean nullPadding,
    boolean keepBlankRows) {

  private static final List<String> NAMES =
      List.of(
          "all_text",
          "comment",
          "date_format",
          "decimal",
          "delimiter",
          "encoding",
          "escape",
          "header",
          "keep_blank_rows",
          "max_rows",
          "names",
          "null_padding",
          "nulls",
          "quote",
          "quoted_nulls",
          "skip",
          "skip_after_header",
          "skip_footer",
          "trim",
          "types");

  /// The spellings that users bring from DuckDB and pandas.
  private static final Map<String, String> ALIASES =
      Map.ofEntries(
          Map.entry("all_varchar", "all_text"),
          Map.entry("allow_quoted_nulls", "quoted_nulls"),
          Map.entry("column_names", "names"),
          Map.entry("column_types", "types"),
          Map.entry("dateformat", "date_format"),
          Map.entry("date_order", "date_format"),
          Map.entry("decimal_separator", "decimal"),
          Map.entry("delim", "delimiter"),
          Map.entry("dtypes", "types"),
          Map.entry("na_values", "nulls"),
          Map.entry("nrows", "max_rows"),
          Map.entry("nullstr", "nulls"),
          Map.entry("sep", "delimiter"),
          Map.entry("skipfooter", "skip_footer"),
          Map.entry("skiprows", "skip"),
          Map.entry("timestampformat", "date_format"));

  private static final Pattern DATE_PART = Pattern.compile("[ymdbe]");

  /// @throws IsinglassException `VALIDATION`
  static CsvOptions parse(Map<String, String> written) {
    Map<String, String> given = canonical(written);
    String dateFormat = given.get("date_format");
    String nulls = given.get("nulls");
    CsvOptions options =
        new CsvOptions(
            delimiter(given.get("delimiter")),
            character(given, "quote", "\""),
            character(given, "escape", ""),
            character(given, "comment", ""),
            given.containsKey("quote"),
            given.containsKey("comment"),
            given.containsKey("header") ? flag(given, "header", true) : null,
            given.containsKey("skip") ? count(given, "skip") : null,
            given.containsKey("skip_after_header") ? count(given, "skip_after_header") : null,
            given.containsKey("skip_footer") ? count(given, "skip_footer") : null,
            given.containsKey("max_rows") ? count(given, "max_rows") : Long.MAX_VALUE,
            encoding(given.get("encoding")),
            decimal(given.get("decimal")),
            dateFormat == null ? null : dateOrder(dateFormat),
            dateFormat != null && dateFormat.matches("(?i)(%[ymd]){3}|(yyyy|mm|dd){3}"),
            new NullMarkers(nulls == null ? null : list(nulls), flag(given, "quoted_nulls", true)),
            flag(given, "all_text", false),
            given.containsKey("names") ? list(given.get("names")) : List.of(),
            ColumnTypes.parse(given.getOrDefault("types", "")),
            flag(given, "trim", true),
            flag(given, "null_padding", false),
            flag(given, "keep_blank_rows", false));
    if (options.isSpecial(options.delimiter)
        || (!options.comment.isEmpty() && options.comment.equals(options.quote))) {
      throw invalid("The delimiter, quote and comment characters must differ");
    }
    return options;
  }

  /// Whether text holds the quote or comment character, and so cannot be the delimiter.
  boolean isSpecial(@Nullable String text) {
    return text != null
        && Stream.of(quote, comment).anyMatch(mark -> !mark.isEmpty() && text.contains(mark));
  }

  static IsinglassException invalid(String detail) {
    return new IsinglassException(ErrorCode.VALIDATION, detail);
  }

  private static Map<String, String> canonical(Map<String, String> written) {
    Map<String, String> given = new HashMap<>();
    written.forEach(
        (spelling, value) -> {
          String name = ALIASES.getOrDefault(spelling, spelling);
          if (!NAMES.contains(name)) {
            throw invalid(
                "read_csv has no option " + spelling + "; it has " + String.join(", ", NAMES));
          }
          if (given.put(name, value) != null) {
            throw invalid("The option " + name + " is given twice, under different names");
          }
        });
    return given;
  }

  private static @Nullable String delimiter(@Nullable String text) {
    if (text != null && !text.matches("[^\r\n\0]{1,4}")) {
      throw invalid(
          "The option delimiter is one to four characters, such as ';' or '\\t', or '\\s+' for runs of blanks");
    }
    return "\\t".equals(text) || "tab".equalsIgnoreCase(text) ? "\t" : text;
  }

  private static String character(Map<String, String> given, String name, String usual) {
    String text = given.getOrDefault(name, usual);
    if (!text.matches("\\p{Punct}?")) {
      throw invalid("The option " + name + " is one punctuation mark, or '' for none");
    }
    return text;
  }

  private static boolean flag(Map<String, String> given, String name, boolean usual) {
    String text = given.getOrDefault(name, String.valueOf(usual));
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw invalid("The option " + name + " is true or false, not " + text);
    };
  }

  private static long count(Map<String, String> given, String name) {
    String text = given.getOrDefault(name, "");
    if (!text.matches("\\d{1,18}")) {
      throw invalid("The option " + name + " is a whole number from 0, not " + text);
    }
    return Long.parseLong(text);
  }

  private static @Nullable Charset encoding(@Nullable String name) {
    try {
      return name == null ? null : Charset.forName(name.replaceAll("(?i)^latin-", "latin"));
    } catch (IllegalArgumentException _) {
      throw invalid(
          "There is no encoding " + name + "; try utf-8, utf-16, windows-1252 or shift_jis");
    }
  }

  private static @Nullable Notation decimal(@Nullable String mark) {
    return switch (mark) {
      case null -> null;
      case "." -> Notation.DECIMAL_POINT;
      case "," -> Notation.DECIMAL_COMMA;
      default -> throw invalid("The option decimal is '.' or ',', not " + mark);
    };
  }

  /// Only the order of the parts matters: separators and times are recognised without help.
  private static Notation dateOrder(String format) {
    StringBuilder order = new StringBuilder();
    Matcher parts = DATE_PART.matcher(format.toLowerCase(Locale.ROOT));
    while (order.length() < 3 && parts.find()) {
      String part = parts.group().replace('b', 'm').replace('e', 'd');
      order.append(order.indexOf(part) < 0 ? part : "");
    }
    return switch (order.toString()) {
      case "dmy" -> Notation.DAY_FIRST;
      case "mdy" -> Notation.MONTH_FIRST;
      case "ymd" -> Notation.YEAR_FIRST;
      default ->
          throw invalid(
              "The option date_format is 'DMY', 'MDY', 'YMD' or a pattern such as '%d/%m/%Y', not "
                  + format);
    };
  }

  private static List<String> list(String text) {
    return Arrays.stream(text.split(",", -1)).map(String::strip).toList();
  }
}
