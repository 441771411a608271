package dev.isinglass.exec.index;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Order;
import dev.isinglass.column.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Makes small tables full of edge values, and joins of two of them named `a` and `b`.
final class RandomJoins {
  static final Schema SCHEMA =
      Schema.of(
          new Field("id", DataType.BIGINT),
          new Field("k", DataType.INTEGER),
          new Field("lon", DataType.DOUBLE),
          new Field("lat", DataType.DOUBLE),
          new Field("x", DataType.DOUBLE),
          new Field("r", DataType.REAL),
          new Field("n", DataType.BIGINT),
          new Field("m", DataType.decimal(9, 2)),
          new Field("w", DataType.decimal(30, 1)),
          new Field("t", DataType.TIMESTAMP),
          new Field("d", DataType.DATE),
          new Field("s", DataType.VARCHAR),
          new Field("shape", DataType.VARCHAR));

  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final List<Double> FLOATS =
      List.of(
          Double.NaN, 0.0, -0.0, INFINITY, -INFINITY, Double.MIN_VALUE, -1e-17, 1e300, -1e300, 1.0);
  private static final List<Double> LONGITUDES =
      List.of(180.0, -180.0, 179.999, -179.999, 0.0, -0.0, 360.0, 540.0, Double.NaN, 1e30);
  private static final List<Double> LATITUDES =
      List.of(90.0, -90.0, 89.999, -89.999, 0.0, -0.0, 90.5, Double.NaN);

  /// In these, `#` and `@` are the two tables in either order, and `{a|b}` is a choice.
  private static final List<String> CONDITIONS =
      List.of(
          "geo_distance_km(#.lon, #.lat, @.lon, @.lat) {<|<=} {0|30|600|3000|abs(@.x) * 99}",
          "geo_distance_km(#.lon, #.lat, @.lon, @.lat) {< 1500|> 19000|BETWEEN 500 AND 2500|= 0}",
          "geo_in_polygon(#.lon, #.lat, @.shape)",
          "geo_in_box(#.lon, #.lat, @.lon, @.lat - 9, {@.lon + 20|-@.lon}, @.lat + 9)",
          "example_in_box(#.x, #.r, @.x - 2, @.r - 3, @.x + 2, @.r)",
          "example_hypot(#.x - @.x, #.r - @.r) {<|<=} {0|2|@.k}",
          "example_add_one(#.x) {>=|=|<} @.x",
          "example_add_one(#.x - @.x) BETWEEN 0 AND {1|2}",
          "example_or_zero(#.x - @.r) {BETWEEN -1 AND 1|= 0|> 9}",
          "near_centre(#.x, @.x)",
          "abs(#.{x|r|m} - @.{x|r|m}) {<|<=} {0|0.5|2}",
          "abs(#.{n|k|w} - @.{n|k|w}) <= {0|1|3}",
          "#.{x|r|n|m|w} {<|<=|>|>=} @.{x|r|n|m|w}",
          "#.{x|n|m} BETWEEN @.{x|n} - {0|1} AND @.{x|n} + 2",
          "#.x {*|/|+} @.x {< -20|= 0|> 30|BETWEEN 1 AND 2}",
          "#.n / @.k {= 2|> 4}",
          "12 / #.n BETWEEN @.n AND @.n + 1",
          "#.t BETWEEN @.t - INTERVAL '{0|3}' HOUR AND @.t + INTERVAL '{1|5}' HOUR",
          "#.t - @.t BETWEEN INTERVAL '{0|-2}' HOUR AND INTERVAL '3' HOUR",
          "abs(extract(epoch FROM #.t - @.t)) {<|<=} 7200",
          "#.t {<|>=} @.{t|d}",
          "#.d - @.d {BETWEEN -1 AND 1|= 2}",
          "#.s {<|>=} @.s",
          "#.s BETWEEN @.s AND @.s || 'b'",
          "coalesce(#.x, @.x) {<|=} least(@.r, #.r)",
          "CASE WHEN #.k = 0 THEN @.x ELSE #.x - @.x END BETWEEN 0 AND 1",
          "(#.x - @.x) {IS NULL|<> (#.x - @.x)}",
          "#.k {=|IS NOT DISTINCT FROM|<>} @.k",
          "#.id {<|<>} @.id",
          "TRY(12 / (#.n - @.n)) {> 5|IS NULL}",
          "#.{x|k|n} {> 0|IS NULL|IS NOT NULL}");

  private static final List<String> DISTANCES =
      List.of(
          "geo_distance_km(#.lon, #.lat, @.lon, @.lat)",
          "geo_distance_km(#.lon, #.lat, @.lon, @.lat)",
          "example_hypot(#.x - @.x, #.r - @.r)",
          "example_add_one(#.x - @.x)",
          "abs(#.{x|r|m} - @.{x|r|m})",
          "abs(#.k - @.k)",
          "#.d - @.d",
          "abs(#.t - @.t)",
          "#.x * @.x",
          "length(#.s || @.s)",
          "@.{x|n|t|m}");

  /// A plugin function whose implies hook answers only for a constant, and that holds for NaN.
  static final String NEAR_CENTRE =
      """
      ScalarFunction.named("near_centre").args(SqlType.DOUBLE, SqlType.DOUBLE).returns(SqlType.BOOLEAN)
          .implies(args -> {
            double centre = args.get(1).asDouble().orElse(-1);
            return centre < 0 || !Double.isFinite(centre) ? Optional.empty()
                : Implication.necessary(args.get(0).between(Expr.literal(centre - 1), Expr.literal(centre + 1)));
          })
          .ofDoublesPredicate(v -> v[1] < 0 ? Double.isNaN(v[0]) : v[0] >= v[1] - 1 && v[0] <= v[1] + 1)
      """;

  private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

  private final Random random;

  RandomJoins(long seed) {
    this.random = new Random(seed);
  }

  /// Enough rows for a tree of four or five levels. They are often sorted, to be pruned.
  List<List<Object>> table() {
    double edges = pick(List.of(0.0, 0.02, 0.1, 0.3));
    boolean extremes = random.nextInt(4) == 0;
    List<List<Object>> rows = new ArrayList<>();
    for (long id = 0, count = random.nextInt(8) == 0 ? random.nextInt(9) : 45 + random.nextInt(90);
        id < count;
        id++) {
      double lon = pick(List.of(-180.0, 0.0, 170.0)) + random.nextInt(20);
      double lat = pick(List.of(-90.0, -5.0, 80.0)) + random.nextInt(41) / 4.0;
      LocalDateTime time =
          LocalDateTime.of(2020, 2, 28, 0, 0).plusMinutes(30L * random.nextInt(200));
      List<Object> row =
          Arrays.asList(
              id,
              (long) random.nextInt(2),
              random.nextDouble() < edges ? pick(LONGITUDES) : lon,
              random.nextDouble() < edges ? pick(LATITUDES) : lat,
              random.nextDouble() < edges ? pick(FLOATS) : random.nextInt(-40, 41) / 4.0,
              (double)
                  (float)
                      (random.nextDouble() < edges ? pick(FLOATS) : random.nextInt(-99, 99) / 10.0),
              extremes && random.nextDouble() < edges
                  ? pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1))
                  : random.nextLong(-20, 21),
              BigDecimal.valueOf(random.nextInt(-40, 41) * 25L, 2),
              BigDecimal.valueOf(random.nextInt(-40, 41) * 5L, 1),
              time.plusNanos(1000L * random.nextInt(2)),
              LocalDate.of(2020, 2, 20).plusDays(random.nextInt(20)),
              choose("{|a|b|é|a long common prefix }{|a|b|c}{|a|😀}"),
              random.nextDouble() < edges ? "POLYGON EMPTY" : triangle(lon, lat));
      for (int column = 1; column < row.size(); column++) {
        if (random.nextDouble() < edges / 2) {
          row.set(column, null);
        }
      }
      rows.add(row);
    }
    int by = pick(List.of(0, 2, 3, 4, 6, 9));
    rows.sort(Comparator.comparing(row -> row.get(by), Order::compareBoxed));
    return rows;
  }

  /// A query whose rows are the same under any plan.
  String query() {
    String on = sides(condition());
    String filter = random.nextBoolean() ? "true" : on;
    String order =
        choose(pick(DISTANCES) + "{|| DESC}{|| NULLS FIRST| NULLS LAST}")
            .replace('#', 'a')
            .replace('@', 'b');
    String pairs = "SELECT a.id, b.id FROM a ";
    return choose(
        switch (random.nextInt(12)) {
          case 0, 1 -> pairs + "JOIN b ON " + on;
          case 2, 3 -> pairs + "{LEFT|RIGHT|FULL} JOIN b ON " + on;
          case 4, 5 ->
              "SELECT id FROM a WHERE {|NOT} EXISTS (SELECT 1 FROM b WHERE %s)".formatted(on);
          case 6 -> "SELECT id, {EXISTS|a.k IN} (SELECT b.k FROM b WHERE %s) FROM a".formatted(on);
          case 7, 8 ->
              pairs
                  + "{|LEFT} JOIN LATERAL (SELECT b.id FROM b WHERE %s ORDER BY %s{||, b.id DESC} LIMIT {1|2|5}{|| OFFSET 1}) b ON true"
                      .formatted(filter, order);
          case 9 ->
              pairs
                  + "{|LEFT} JOIN b ON %s QUALIFY {row_number|rank}() OVER (PARTITION BY a.id ORDER BY %s) {= 1|<= 3|< 3}"
                      .formatted(filter, order);
          case 10 ->
              pairs
                  + "ASOF {|LEFT} JOIN b ON {|a.k = b.k AND }"
                  + choose("a.? {<|<=|>|>=} b.?").replace("?", choose("{x|r|n|m|t|d|s}"));
          default ->
              "SELECT id FROM a WHERE "
                  + on.replaceAll(
                      "\\bb\\.(\\w+)", "(SELECT $1 FROM b WHERE id = " + random.nextInt(9) + ")");
        });
  }

  private String condition() {
    List<String> terms = new ArrayList<>();
    for (int count = 1 + random.nextInt(3) * random.nextInt(2); count > 0; count--) {
      terms.add(
          switch (random.nextInt(12)) {
            case 0 -> "(" + term() + " OR " + term() + ")";
            case 1 -> choose("{NOT (?)|(?) IS NOT TRUE|coalesce(?, true)}").replace("?", term());
            default -> term();
          });
    }
    return String.join(" AND ", terms);
  }

  private String term() {
    return sides(choose(pick(CONDITIONS)));
  }

  private String sides(String text) {
    boolean swapped = random.nextBoolean();
    return text.replace('#', swapped ? 'b' : 'a').replace('@', swapped ? 'a' : 'b');
  }

  private String triangle(double lon, double lat) {
    return String.format(
        Locale.ROOT,
        "POLYGON ((%1$s %2$s, %3$s %2$s, %1$s %4$s, %1$s %2$s))",
        lon,
        lat,
        lon + 1 + random.nextInt(9),
        lat + 1 + random.nextInt(9));
  }

  private String choose(String template) {
    return CHOICE
        .matcher(template)
        .replaceAll(
            choice -> Matcher.quoteReplacement(pick(List.of(choice.group(1).split("\\|", -1)))));
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
