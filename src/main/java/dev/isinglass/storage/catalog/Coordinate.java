package dev.isinglass.storage.catalog;

import dev.isinglass.storage.Table;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/// Tells which columns of a table hold its positions.
enum Coordinate {
  LONGITUDE("lon|lng|long(?![_ ])|longitude|decimallongitude", "degrees?_?e(ast)?"),
  LATITUDE("lat|latitude|decimallatitude", "degrees?_?n(orth)?");

  private final Pattern names;
  private final Pattern longerNames;
  private final Pattern units;

  Coordinate(String names, String units) {
    this.names = Pattern.compile("(?i)" + names);
    this.longerNames = Pattern.compile("(?i)(.*[_ ])?(" + names + ")([_ ].*)?");
    this.units = Pattern.compile("(?i)" + units);
  }

  /// The first numeric column that says it is this, as the CF conventions have it; or else the
  /// first that is named so, as `lat` is, or failing that `start_lat`.
  Optional<Integer> in(Table table) {
    return first(table, column -> isStated(table.notes(column).metadata()))
        .or(() -> named(table, names))
        .or(() -> named(table, longerNames));
  }

  private static Optional<Integer> named(Table table, Pattern pattern) {
    return first(table, column -> pattern.matcher(table.schema().name(column)).matches());
  }

  private boolean isStated(Map<String, String> metadata) {
    return name().toLowerCase(Locale.ROOT).equals(metadata.get("standard_name"))
        || units.matcher(metadata.getOrDefault("units", "")).matches();
  }

  private static Optional<Integer> first(Table table, Predicate<Integer> test) {
    return table.visibleColumns().stream()
        .filter(column -> table.schema().type(column).kind().isNumeric())
        .filter(test)
        .findFirst();
  }
}
