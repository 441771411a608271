package dev.isinglass.hooks;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/// Writes random filters over an [AwkwardTable].
///
/// A number is mostly compared with its own value in some row, worked out here in doubles, so that
/// rows lie on the very edge of what the filter keeps. That value only aims; it is no oracle.
final class RandomFilters {
  private record Term(String sql, ToDoubleFunction<List<Object>> value) {
    Term map(String format, DoubleUnaryOperator function) {
      return new Term(
          format.formatted(sql), row -> function.applyAsDouble(value.applyAsDouble(row)));
    }

    Term with(String format, Term other, DoubleBinaryOperator function) {
      return new Term(
          format.formatted(sql, other.sql),
          row -> function.applyAsDouble(value.applyAsDouble(row), other.value.applyAsDouble(row)));
    }
  }

  private final Random random;
  private final List<List<Object>> rows;

  RandomFilters(Random random, AwkwardTable table) {
    this.random = random;
    this.rows = table.rows();
  }

  String filter(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(14)) {
      case 0, 1, 2 -> "(%s AND %s)".formatted(filter(depth - 1), filter(depth - 1));
      case 3, 4 -> "(%s OR %s)".formatted(filter(depth - 1), filter(depth - 1));
      case 5 -> "(NOT %s)".formatted(filter(depth - 1));
      case 6 ->
          "(%s %s)"
              .formatted(
                  filter(depth - 1),
                  pick("IS NULL", "IS FALSE", "IS TRUE", "IS NOT TRUE", "= FALSE", "= TRUE"));
      case 7 -> "(CASE WHEN %s THEN %s ELSE %s END)".formatted(filter(depth - 1), test(), test());
      default -> test();
    };
  }

  /// A key to order by.
  String key() {
    return random.nextInt(3) == 0 ? pick("x", "r", "i", "b", "m", "d", "n", "s") : real(1).sql;
  }

  private String test() {
    Term real = real(random.nextInt(3));
    return "("
        + switch (random.nextInt(20)) {
          case 0, 1, 2 -> {
            Term other = real(1);
            yield "%s(%s, %s, %s, %s, %s, %s)"
                .formatted(
                    pick("example_in_box", "geo_in_box"),
                    real.sql,
                    other.sql,
                    aim(real),
                    aim(other),
                    aim(real),
                    literal(1e300));
          }
          case 3 -> "example_is_positive(%s)".formatted(real.sql);
          case 4 ->
              real.sql + pick(" IS NULL", " IS NOT NULL", " IS NOT DISTINCT FROM " + aim(real));
          case 5 -> "%s BETWEEN %s AND %s".formatted(real.sql, aim(real), aim(real));
          case 6 ->
              "%s IN (%s, %s, %s)"
                  .formatted(real.sql, aim(real), aim(real), pick("NULL", "0e0", "1e0"));
          case 7 -> real.sql + operator() + real(1).sql;
          case 17 ->
              "test_area_above(i, %s, %d)".formatted(pick("i", "3", "-2"), pick(0L, 9L, 1L << 33));
          case 8, 9 -> {
            Term whole = whole(2);
            yield whole.sql + operator() + (long) sample(whole);
          }
          case 10 -> {
            Term decimal = decimal(2);
            double value = sample(decimal);
            yield decimal.sql
                + operator()
                + String.format(Locale.ROOT, "%.3f", Math.abs(value) < 1e15 ? value : 0);
          }
          case 11, 12 -> time();
          case 13 -> text();
          case 14, 15, 16 -> {
            Term call = plugin(real, 1);
            yield call.sql + operator() + aim(call);
          }
          default ->
              random.nextBoolean()
                  ? real.sql + operator() + aim(real)
                  : aim(real) + operator() + real.sql;
        }
        + ")";
  }

  private Term real(int depth) {
    if (depth == 0) {
      return switch (random.nextInt(10)) {
        case 0 -> column("r").map("CAST(%s AS DOUBLE)", x -> x);
        case 1 -> whole(1).map("CAST(%s AS DOUBLE)", x -> x);
        case 2 -> decimal(1).map("CAST(%s AS DOUBLE)", x -> x);
        case 3 -> column("r").map("CAST(%s + CAST(1 AS REAL) AS DOUBLE)", x -> (float) x + 1);
        default -> column(pick("x", "x", "y"));
      };
    }
    Term x = real(depth - 1);
    Term other = random.nextInt(4) == 0 ? real(depth - 1) : constant();
    return switch (random.nextInt(22)) {
      case 0, 1 -> x.with("(%s + %s)", other, Double::sum);
      case 2 -> x.with("(%s - %s)", other, (a, b) -> a - b);
      case 3 -> other.with("(%s - %s)", x, (a, b) -> a - b);
      case 4, 5 -> x.with("(%s * %s)", other, (a, b) -> a * b);
      case 6, 7 -> x.with("(%s / %s)", other, (a, b) -> a / b);
      case 8 -> other.with("(%s / %s)", x, (a, b) -> a / b);
      case 9 -> x.map("(- %s)", a -> -a);
      case 10, 11, 12 -> builtin(x);
      case 13 -> x.with("COALESCE(%s, %s)", other, (a, _) -> a);
      case 14 -> x.with(pick("GREATEST", "LEAST") + "(%s, %s)", other, Math::max);
      case 15 ->
          x.with(
              "CASE WHEN " + test().replace("%", "%%") + " THEN %s ELSE %s END",
              other,
              (a, _) -> a);
      case 16 -> x.map("CAST(TRY_CAST(%s AS REAL) AS DOUBLE)", a -> (float) a);
      default -> plugin(x, depth - 1);
    };
  }

  private Term plugin(Term x, int depth) {
    return switch (random.nextInt(11)) {
      case 0, 1 -> x.map("example_or_zero(%s)", a -> a);
      case 2 -> x.with("example_hypot(%s, %s)", real(depth), (a, b) -> Math.sqrt(a * a + b * b));
      case 3 -> x.with("test_sum(%s, %s)", column("y"), Double::sum);
      case 4 -> x.map("test_cube(%s)", a -> a * a * a);
      case 5 -> x.map("test_twice(%s)", a -> a * 2);
      case 6 -> x.with("test_ratio(%s, %s)", real(0), (a, b) -> a / b);
      default -> x.map("example_add_one(%s)", a -> a + 1);
    };
  }

  private Term builtin(Term x) {
    return switch (random.nextInt(15)) {
      case 0 -> x.map("abs(%s)", Math::abs);
      case 1 -> x.map("sqrt(abs(%s))", a -> Math.sqrt(Math.abs(a)));
      case 2 -> x.map("floor(%s)", Math::floor);
      case 3 -> x.map("ceil(%s)", Math::ceil);
      case 4 -> x.map("round(%s)", Math::rint);
      case 5 -> x.map(pick("round", "trunc") + "(%s, 1)", a -> Math.rint(a * 10) / 10);
      case 6 -> x.map("exp(%s)", Math::exp);
      case 7 -> x.map("ln(abs(%s) + 1e-300)", a -> Math.log(Math.abs(a) + 1e-300));
      case 8 -> x.map("sin(%s)", Math::sin);
      case 9 -> x.map("cos(%s)", Math::cos);
      case 10 -> x.map("sign(%s)", Math::signum);
      case 11 -> x.map("trunc(%s)", a -> (double) (long) a);
      case 12 -> x.map(pick("atan", "cbrt", "degrees", "radians") + "(%s)", Math::atan);
      case 13 -> x.map("power(abs(%s) + 1e0, -0.5e0)", a -> Math.pow(Math.abs(a) + 1, -0.5));
      default -> {
        int exponent = random.nextInt(4);
        yield x.map("power(%s, " + exponent + ")", a -> Math.pow(a, exponent));
      }
    };
  }

  private Term whole(int depth) {
    if (depth == 0 || random.nextInt(3) == 0) {
      return column(pick("i", "b"));
    }
    Term x = whole(depth - 1);
    long constant = pick(1, 2, 3, -2, -1, 7);
    return switch (random.nextInt(10)) {
      case 0 -> x.map("(%s + (" + constant + "))", a -> a + (double) constant);
      case 1 -> x.map("((" + constant + ") - %s)", a -> (double) constant - a);
      case 2 -> x.map("(%s * (" + constant + "))", a -> a * (double) constant);
      case 3, 4 -> x.map("(%s / (" + constant + "))", a -> (double) (long) (a / (double) constant));
      case 5 -> x.map("(%s %% (" + constant + "))", a -> (double) ((long) a % constant));
      case 6 -> x.map(pick("abs", "-") + "(%s)", Math::abs);
      case 7 -> decimal(depth - 1).map("CAST(%s AS INTEGER)", a -> (double) (long) a);
      case 8 -> x.map("test_next(%s)", a -> a + 1);
      default ->
          column(pick("x", "r"))
              .map("TRY_CAST(%s AS " + pick("INTEGER", "BIGINT") + ")", a -> (double) (long) a);
    };
  }

  private Term decimal(int depth) {
    if (depth == 0 || random.nextInt(3) == 0) {
      return column("m");
    }
    Term x = decimal(depth - 1);
    return switch (random.nextInt(8)) {
      case 0 -> x.map("(%s + 0.25)", a -> a + 0.25);
      case 1 -> x.map("(%s * -1.5)", a -> a * -1.5);
      case 2 -> x.map("(%s / 3)", a -> a / 3);
      case 3 -> x.map("CAST(%s AS DECIMAL(20, 1))", a -> Math.rint(a * 10) / 10);
      case 4 -> x.map(pick("round", "floor", "ceil", "trunc") + "(%s)", Math::rint);
      case 5 -> x.map("round(%s, 2)", a -> Math.rint(a * 100) / 100);
      case 6 -> x.map("test_refund(%s)", a -> Math.rint(a * -121) / 100);
      default -> column(pick("x", "r")).map("TRY_CAST(%s AS DECIMAL(30, 18))", a -> a);
    };
  }

  private String time() {
    String column = pick("d", "t", "n");
    Object value = cell(column);
    LocalDateTime time =
        value instanceof LocalDateTime moment
            ? moment
            : (value instanceof LocalDate day ? day : LocalDate.EPOCH).atStartOfDay();
    String stamp = "TIMESTAMP '%1$tF %1$tT.%1$tN'".formatted(time);
    String moved =
        pick(
            column,
            column,
            column + " + INTERVAL '1' MONTH",
            column + " - INTERVAL '1' HOUR",
            "test_earlier(" + column + ")",
            "CAST(" + column + " AS DATE)",
            "CAST(" + column + " AS TIMESTAMP)");
    return switch (random.nextInt(6)) {
      case 0 ->
          "date_trunc('%s', %s)"
                  .formatted(
                      pick("year", "quarter", "month", "week", "day", "hour", "second"), moved)
              + operator()
              + stamp;
      case 1 -> "EXTRACT(YEAR FROM %s)".formatted(moved) + operator() + time.getYear();
      case 2 ->
          "EXTRACT(%s FROM %s)"
                  .formatted(
                      pick(
                          "MONTH", "DAY", "DOW", "ISODOW", "DOY", "WEEK", "QUARTER", "HOUR",
                          "MINUTE"),
                      moved)
              + operator()
              + pick(0, 1, 2, 7, 12, 31);
      case 3 ->
          "test_next_day(CAST(%s AS DATE))".formatted(moved)
              + operator()
              + "DATE '"
              + time.toLocalDate()
              + "'";
      default -> moved + operator() + stamp;
    };
  }

  private String text() {
    String word = pick(AwkwardTable.WORDS);
    return switch (random.nextInt(5)) {
      case 0, 1 -> "s LIKE '" + word + pick("%", "%", "_", "", "%c") + "'";
      case 2 ->
          pick("left(s, 1)", "substring(s, 1, 2)", "test_or_a(s)", "CAST(i AS VARCHAR)")
              + operator()
              + "'"
              + word
              + "'";
      case 3 -> "starts_with(s, '" + word + "')";
      default -> "s" + operator() + "'" + word + "'";
    };
  }

  private Term column(String name) {
    int index = AwkwardTable.SCHEMA.names().indexOf(name);
    return new Term(
        name, row -> row.get(index) instanceof Number number ? number.doubleValue() : 0);
  }

  private Object cell(String name) {
    return rows.get(random.nextInt(rows.size())).get(AwkwardTable.SCHEMA.names().indexOf(name));
  }

  private Term constant() {
    double value = AwkwardTable.DOUBLES[random.nextInt(AwkwardTable.DOUBLES.length)];
    return new Term(literal(value), _ -> value);
  }

  private double sample(Term term) {
    return term.value.applyAsDouble(rows.get(random.nextInt(rows.size())));
  }

  private String aim(Term term) {
    return random.nextInt(8) == 0 ? constant().sql : literal(sample(term));
  }

  private static String literal(double value) {
    String text = Double.toString(value);
    return Double.isFinite(value)
        ? "(" + text + (text.contains("E") ? ")" : "e0)")
        : "CAST('" + text + "' AS DOUBLE)";
  }

  private String operator() {
    return pick(" = ", " = ", " <= ", " <= ", " >= ", " >= ", " < ", " > ", " <> ");
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
