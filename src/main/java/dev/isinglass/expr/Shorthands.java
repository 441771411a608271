package dev.isinglass.expr;

import static dev.isinglass.expr.Signatures.call;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.time.Period;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/// Functions that are other spellings of built-in ones. They are written out when a query is bound,
/// so they prune as what they stand for does.
public final class Shorthands {
  /// A Monday, so that weeks begin as they do in `date_trunc`.
  private static final Expr BUCKET_ORIGIN = text("2000-01-03");

  private record Shorthand(int least, int most, Function<List<Expr>, Expr> expansion) {}

  private static final Map<String, Shorthand> ALL = new HashMap<>();

  static {
    for (String field :
        List.of(
            "year",
            "quarter",
            "month",
            "week",
            "day",
            "hour",
            "minute",
            "dayofweek",
            "dayofyear",
            "epoch")) {
      define(field, 1, 1, args -> call(Builtin.EXTRACT, text(field), args.getFirst()));
    }
    define("date_add", 2, 2, args -> call(Builtin.ADD, args));
    define("date_subtract", 2, 2, args -> call(Builtin.SUBTRACT, args));
    define("date_diff", 3, 3, Shorthands::boundariesCrossed);
    define("datediff", 3, 3, Shorthands::boundariesCrossed);
    define("last_day", 1, 1, Shorthands::lastDay);
    define(
        "time_bucket",
        2,
        3,
        args ->
            call(
                Builtin.DATE_BIN,
                args.get(0),
                args.get(1),
                args.size() == 3 ? args.get(2) : BUCKET_ORIGIN));
    define("if", 3, 3, args -> call(Builtin.CASE, args));
    define("nvl", 2, 2, args -> call(Builtin.COALESCE, args));
    define(
        "len",
        1,
        1,
        args ->
            call(
                args.getFirst().type().kind() == Kind.LIST ? Builtin.CARDINALITY : Builtin.LENGTH,
                args));
    define(
        "bit_length",
        1,
        1,
        args -> call(Builtin.MULTIPLY, call(Builtin.OCTET_LENGTH, args), number(8)));
    define("array_cat", 2, 2, args -> call(Builtin.CONCATENATE, args));
    define(
        "array_append",
        2,
        2,
        args -> call(Builtin.CONCATENATE, args.get(0), call(Builtin.MAKE_LIST, args.get(1))));
    define(
        "array_prepend",
        2,
        2,
        args -> call(Builtin.CONCATENATE, call(Builtin.MAKE_LIST, args.get(0)), args.get(1)));
  }

  private Shorthands() {}

  /// In lower case.
  public static Set<String> names() {
    return Collections.unmodifiableSet(ALL.keySet());
  }

  /// What the call stands for, in which each argument appears once; empty if the name is none of
  /// [#names].
  public static Optional<Expr> expand(String name, List<Expr> args) {
    Shorthand shorthand = ALL.get(name);
    if (shorthand == null) {
      return Optional.empty();
    }
    if (args.size() < shorthand.least || args.size() > shorthand.most) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, name + " cannot take " + args.size() + " arguments");
    }
    return Optional.of(shorthand.expansion.apply(args));
  }

  /// `date_diff(unit, from, to)`
  private static Expr boundariesCrossed(List<Expr> args) {
    TimeField unit = GenericRules.field(args.getFirst());
    if (unit == TimeField.WEEK) {
      // As in DuckDB, weeks are counted in whole sevens of days, and not by their Mondays.
      return call(
          Builtin.DIVIDE,
          boundariesCrossed(List.of(text("day"), args.get(1), args.get(2))),
          number(7));
    }
    Expr from = call(Builtin.DATE_TRUNC, args.getFirst(), args.get(1));
    Expr to = call(Builtin.DATE_TRUNC, args.getFirst(), args.get(2));
    if (unit.months() > TimeField.YEAR.months()
        || (unit.nanos() > 0 && unit.nanos() < TimeField.SECOND.nanos())) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED, "date_diff counts in units from second to year");
    }
    // The starts of calendar units lie within days of a whole number of average months apart.
    long seconds =
        unit.months() > 0 ? unit.months() * 2_629_746L : unit.nanos() / TimeField.SECOND.nanos();
    Expr elapsed = call(Builtin.EXTRACT, text("epoch"), call(Builtin.SUBTRACT, to, from));
    return Coercion.cast(
        call(Builtin.ROUND, call(Builtin.DIVIDE, elapsed, number(seconds))), DataType.BIGINT);
  }

  private static Expr lastDay(List<Expr> args) {
    Expr next =
        call(
            Builtin.ADD,
            call(Builtin.DATE_TRUNC, text("month"), args.getFirst()),
            new Expr.Literal(Period.ofMonths(1), DataType.INTERVAL_MONTHS));
    return call(Builtin.SUBTRACT, Coercion.cast(next, DataType.DATE), number(1));
  }

  private static Expr text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }

  private static Expr number(long value) {
    return new Expr.Literal(value, value == (int) value ? DataType.INTEGER : DataType.BIGINT);
  }

  private static void define(
      String name, int least, int most, Function<List<Expr>, Expr> expansion) {
    ALL.put(name, new Shorthand(least, most, expansion));
  }
}
