package dev.isinglass.storage.csv;

import dev.isinglass.column.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The types that a CSV column can have, by name.
final class ColumnTypes {
  private static final Pattern DECIMAL =
      Pattern.compile("(?:DECIMAL|NUMERIC) ?\\( ?(\\d\\d?) ?(?:, ?(\\d\\d?) ?)?\\)");
  private static final Pattern DECLARATION =
      Pattern.compile(
          "\\G\\s*+(?:\"([^\"]++)\"|([^\\s,]++))\\s++([^,(]++(?:\\([^)]*+\\))?[^,]*+),?");
  private static final Map<String, String> ALIASES =
      Map.of(
          "TEXT", "VARCHAR",
          "STRING", "VARCHAR",
          "INT", "INTEGER",
          "BOOL", "BOOLEAN",
          "FLOAT", "DOUBLE",
          "DOUBLE PRECISION", "DOUBLE",
          "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE");
  private static final List<DataType> PLAIN =
      List.of(
          DataType.VARCHAR,
          DataType.BOOLEAN,
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_NANOS,
          DataType.TIMESTAMP_TZ,
          DataType.TIMESTAMP_TZ_NANOS);

  private ColumnTypes() {}

  /// Reads `id INTEGER, "unit price" DECIMAL(10, 2)`.
  static Map<String, DataType> parse(String declarations) {
    Map<String, DataType> types = new LinkedHashMap<>();
    Matcher next = DECLARATION.matcher(declarations);
    int end = 0;
    while (next.find()) {
      String column = next.group(1) == null ? next.group(2) : next.group(1);
      types.put(column.toLowerCase(Locale.ROOT), named(next.group(3)));
      end = next.end();
    }
    if (!declarations.substring(end).isBlank()) {
      throw CsvOptions.invalid(
          "The option types is a list such as 'id INTEGER, \"unit price\" DECIMAL(10, 2)', not "
              + declarations);
    }
    return types;
  }

  static DataType named(String written) {
    String name = written.strip().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      int precision = Integer.parseInt(decimal.group(1));
      int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
      if (precision > 0 && precision <= DataType.MAX_DECIMAL_DIGITS && scale <= precision) {
        return DataType.decimal(precision, scale);
      }
    }
    return PLAIN.stream()
        .filter(type -> type.toString().equals(ALIASES.getOrDefault(name, name)))
        .findFirst()
        .orElseThrow(
            () ->
                CsvOptions.invalid(
                    "A CSV column cannot have the type %s; it can have DECIMAL(p, s) or one of %s"
                        .formatted(written.strip(), PLAIN)));
  }
}
