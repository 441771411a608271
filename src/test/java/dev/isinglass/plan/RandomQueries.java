package dev.isinglass.plan;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Makes seeded queries that nest joins, sub-queries, set operations, groupings, windows and
/// limits, over tables with the integer columns `a`, `b` and `c`. Each has one right answer, as a
/// bag.
public final class RandomQueries {
  private static final List<String> COLUMNS = List.of("a", "b", "c");
  private static final List<String> COMPARISONS =
      List.of("=", "=", "=", "<>", "<", "<=", ">", ">=");

  /// The columns of a query's own FROM, and those of the queries around it.
  private record Names(List<String> own, List<String> outer) {
    List<String> all() {
      return Stream.concat(own.stream(), outer.stream()).toList();
    }
  }

  private record From(String sql, List<String> columns) {}

  private final List<String> tables;
  private final Random random;
  private int aliases;

  public RandomQueries(List<String> tables, long seed) {
    this.tables = tables;
    this.random = new Random(seed);
  }

  public String next() {
    aliases = 0;
    return query(1 + random.nextInt(3), List.of(), 1 + random.nextInt(3));
  }

  private String query(int width, List<String> outer, int depth) {
    if (depth > 0 && chance(12)) {
      String operator = pick(List.of("UNION", "INTERSECT", "EXCEPT")) + (chance(50) ? " ALL" : "");
      return "(%s) %s (%s)"
          .formatted(query(width, outer, depth - 1), operator, query(width, outer, depth - 1));
    }
    From from = from(outer, depth);
    Names names = new Names(from.columns, outer);
    String body = " FROM " + from.sql + (chance(80) ? " WHERE " + predicate(names, depth) : "");
    String select =
        chance(25)
            ? grouped(width, names, body)
            : "SELECT "
                + (chance(15) ? "DISTINCT " : "")
                + outputs(width, () -> chance(8) ? window(names) : value(names, depth))
                + body;
    return chance(15) ? select + limit(width, 1 + random.nextInt(3)) : select;
  }

  private String limit(int width, int rows) {
    String keys =
        list(width, position -> position + 1 + pick(List.of(" NULLS FIRST", " DESC NULLS LAST")));
    return " ORDER BY " + keys + " LIMIT " + rows + (chance(25) ? " OFFSET 1" : "");
  }

  private String grouped(int width, Names names, String body) {
    String having =
        chance(30)
            ? " HAVING %s %s %s".formatted(aggregate(names), pick(COMPARISONS), outerValue(names))
            : "";
    if (chance(25)) {
      return "SELECT " + outputs(width, () -> aggregate(names)) + body + having;
    }
    String first = pick(names.own);
    String second = pick(names.own.stream().filter(name -> !name.equals(first)).toList());
    // DuckDB loses the grand total of a correlated sub-query that finds no rows.
    List<String> sets =
        names.outer.isEmpty()
            ? List.of("ROLLUP (%s, %s)", "CUBE (%s, %s)", "GROUPING SETS ((%s), (%s), ())")
            : List.of("GROUPING SETS ((%s), (%s))", "%s, ROLLUP (%s)");
    String keys = (chance(50) ? "%s, %s" : pick(sets)).formatted(first, second);

    List<String> plain = List.of(first, first, second, "GROUPING(%s, %s)".formatted(first, second));
    return "SELECT "
        + outputs(width, () -> chance(50) ? pick(plain) : aggregate(names))
        + body
        + " GROUP BY "
        + keys
        + having;
  }

  private String aggregate(Names names) {
    String call =
        pick(List.of(
                "count(*)", "count(%s)", "count(DISTINCT %s)", "sum(%s)", "min(%s)", "max(%s)"))
            .formatted(pick(names.own));
    return chance(10) ? call + " FILTER (WHERE %s > 1)".formatted(pick(names.own)) : call;
  }

  private String window(Names names) {
    String frame = pick(List.of("", "", " RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING"));
    String call =
        frame.isEmpty() && chance(40)
            ? "rank()"
            : pick(List.of("count(%s)", "sum(%s)")).formatted(pick(names.own));
    return "%s OVER (PARTITION BY %s ORDER BY %s%s NULLS LAST%s)"
        .formatted(call, pick(names.own), pick(names.own), pick(List.of("", " DESC")), frame);
  }

  private From from(List<String> outer, int depth) {
    From from = source(outer, depth);
    for (int joins = 0; joins < 2 && chance(30); joins++) {
      boolean lateral = depth > 0 && chance(25);
      From right =
          lateral ? derived(new Names(from.columns, outer).all(), depth) : source(outer, depth);
      List<String> columns = Stream.concat(from.columns.stream(), right.columns.stream()).toList();
      String kind =
          pick(lateral ? List.of("", "LEFT") : List.of("", "", "LEFT", "LEFT", "RIGHT", "FULL"));
      String on =
          lateral
              ? "TRUE"
              : "%s %s %s".formatted(pick(from.columns), pick(COMPARISONS), pick(right.columns));
      if (!lateral && chance(40)) {
        on +=
            pick(List.of(" AND ", " AND ", " OR "))
                + predicate(new Names(columns, outer), chance(25) ? depth : 0);
      }
      from =
          new From(
              "%s %s JOIN %s%s ON %s"
                  .formatted(from.sql, kind, lateral ? "LATERAL " : "", right.sql, on),
              columns);
    }
    return from;
  }

  private From source(List<String> outer, int depth) {
    return depth > 0 && chance(20) ? derived(outer, depth) : aliased(pick(tables));
  }

  private From derived(List<String> outer, int depth) {
    return aliased("(" + query(COLUMNS.size(), outer, depth - 1) + ")");
  }

  private From aliased(String source) {
    String alias = "q" + aliases++;
    return new From(
        source + " AS " + alias, COLUMNS.stream().map(column -> alias + "." + column).toList());
  }

  private String predicate(Names names, int depth) {
    if (chance(30)) {
      return pick(List.of("(%s AND %s)", "(%s AND %s)", "(%s OR %s)", "NOT (%s AND %s)"))
          .formatted(predicate(names, depth), predicate(names, 0));
    }
    if (depth > 0 && chance(55)) {
      String test =
          switch (random.nextInt(3)) {
            case 0 -> pick(List.of("EXISTS", "NOT EXISTS"));
            case 1 -> value(names, 0) + pick(List.of(" IN", " NOT IN"));
            default ->
                "%s %s %s"
                    .formatted(pick(names.own), pick(COMPARISONS), pick(List.of("ANY", "ALL")));
          };
      return "(%s (%s))".formatted(test, query(1, names.all(), depth - 1));
    }
    if (chance(15)) {
      return pick(List.of("%s IS NULL", "%s IS NOT NULL", "%s IN (1, 3)", "%s NOT IN (0, 2)"))
          .formatted(pick(names.all()));
    }
    String comparison = chance(8) ? "IS NOT DISTINCT FROM" : pick(COMPARISONS);
    return "(%s %s %s)"
        .formatted(
            pick(names.own), comparison, chance(50) ? outerValue(names) : value(names, depth));
  }

  private String value(Names names, int depth) {
    if (depth > 0 && chance(25)) {
      return scalar(names.all(), depth - 1);
    }
    return switch (random.nextInt(12)) {
      case 0 -> literal();
      case 1 -> "(%s + %s)".formatted(pick(names.own), outerValue(names));
      case 2 -> "coalesce(%s, %s)".formatted(pick(names.all()), literal());
      case 3 ->
          "CASE %s WHEN TRUE THEN 1 WHEN FALSE THEN 0 END"
              .formatted("(" + predicate(names, depth) + ")");
      case 4 -> pick(names.all());
      default -> pick(names.own);
    };
  }

  private String scalar(List<String> outer, int depth) {
    From from = from(outer, depth);
    Names names = new Names(from.columns, outer);
    String body = " FROM " + from.sql + " WHERE " + predicate(names, depth);
    return chance(70)
        ? "(SELECT " + aggregate(names) + (chance(20) ? " + " + outerValue(names) : "") + body + ")"
        : "(SELECT " + value(names, 0) + body + limit(1, 1) + ")";
  }

  private String outerValue(Names names) {
    return names.outer.isEmpty() ? literal() : pick(names.outer);
  }

  private String literal() {
    return String.valueOf(random.nextInt(4));
  }

  private static String outputs(int width, Supplier<String> value) {
    return list(width, position -> value.get() + " AS " + COLUMNS.get(position));
  }

  private static String list(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(Collectors.joining(", "));
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
