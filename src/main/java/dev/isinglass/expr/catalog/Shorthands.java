package dev.isinglass.expr.catalog;

import static dev.isinglass.expr.Exprs.number;
import static dev.isinglass.expr.Exprs.text;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.expr.text.TextFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import dev.isinglass.expr.time.TimeShorthands;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// Functions that are other spellings of built-in ones. They are written out when a query is bound,
/// so they prune as what they stand for does.
public final class Shorthands {
  private record Shorthand(
      Declaration definition, int least, int most, Function<List<Expr>, Expr> expansion) {}

  private static final Map<String, Shorthand> ALL = new HashMap<>();

  static {
    for (String names :
        List.of(
            "year",
            "isoyear",
            "quarter",
            "month",
            "week|weekofyear",
            "day|dayofmonth",
            "hour",
            "minute",
            "dayofweek",
            "isodow",
            "dayofyear",
            "epoch")) {
      Expr field = text(names.split("\\|", -1)[0]);
      define(
          names + "(time)",
          "EXTRACT of that field.",
          1,
          args -> TimeFunctions.EXTRACT.call(field, args.getFirst()));
    }
    define(
        "second(time)",
        "The whole seconds.",
        1,
        args ->
            Coercion.cast(
                TimeFunctions.EXTRACT.call(text("second"), args.getFirst()), DataType.BIGINT));
    define(
        "dayname(time)",
        "The weekday in English.",
        1,
        args -> TimeFunctions.TO_CHAR.call(args.getFirst(), text("FMDay")));
    define(
        "monthname(time)",
        "The month in English.",
        1,
        args -> TimeFunctions.TO_CHAR.call(args.getFirst(), text("FMMonth")));
    define(
        "strftime(time, format)",
        "A time as text, by a format such as '%Y-%m-%d'.",
        2,
        args -> TimeFunctions.TO_CHAR.call(args.get(0), TimeShorthands.percentFormat(args.get(1))));
    define(
        "strptime(text, format)",
        "Reads a timestamp, by a format such as '%Y-%m-%d'.",
        2,
        args ->
            Coercion.cast(
                TimeFunctions.TO_TIMESTAMP.call(
                    args.get(0), TimeShorthands.percentFormat(args.get(1))),
                DataType.TIMESTAMP));
    define("date_add(time, interval)", "time + interval.", 2, args -> Builtin.ADD.call(args));
    define(
        "date_subtract(time, interval)",
        "time - interval.",
        2,
        args -> Builtin.SUBTRACT.call(args));
    define(
        "date_diff|datediff(unit, from, to)",
        "How many starts of a unit lie between.",
        3,
        TimeShorthands::boundariesCrossed);
    define("last_day(time)", "The last date of the month.", 1, TimeShorthands::lastDay);
    define(
        "time_bucket(stride, time [, origin])",
        "As date_bin, from a Monday unless given.",
        2,
        3,
        TimeShorthands::bucket);
    define(
        "make_interval(years, months, weeks, days, hours, mins, secs)",
        "An interval; any part may be named or left out.",
        0,
        TimeShorthands.INTERVAL_PARTS.size(),
        TimeShorthands::makeInterval);
    define(
        "if(condition, a, b)",
        "a if the condition is true, else b.",
        3,
        args -> Builtin.CASE.call(args));
    define("nvl(a, b)", "a unless it is NULL, else b.", 2, args -> Builtin.COALESCE.call(args));
    define(
        "len(text or list)",
        "The number of characters or elements.",
        1,
        args ->
            (args.getFirst().type().kind() == Kind.LIST
                    ? NestedFunctions.CARDINALITY
                    : TextFunctions.LENGTH)
                .call(args));
    define(
        "bit_length(text)",
        "The number of bits.",
        1,
        args -> Builtin.MULTIPLY.call(TextFunctions.OCTET_LENGTH.call(args), number(8)));
    define(
        "array_upper(list, dimension)", "The last position, or NULL.", 2, Shorthands::lastPosition);
    define(
        "array_lower(list, dimension)",
        "The first position, which is 1, or NULL.",
        2,
        args -> FunctionCatalog.function("sign").orElseThrow().call(lastPosition(args)));
    define("array_cat(list, list)", "Joins two lists.", 2, args -> Builtin.CONCATENATE.call(args));
    define(
        "array_append(list, a)",
        "Adds an element at the end.",
        2,
        args -> Builtin.CONCATENATE.call(args.get(0), Builtin.MAKE_LIST.call(args.get(1))));
    define(
        "array_prepend(a, list)",
        "Adds an element at the start.",
        2,
        args -> Builtin.CONCATENATE.call(Builtin.MAKE_LIST.call(args.get(0)), args.get(1)));
  }

  private Shorthands() {}

  public static List<Declaration> definitions() {
    return ALL.values().stream().map(Shorthand::definition).distinct().toList();
  }

  /// What the call stands for, in which each argument appears once; empty if the lower-case name
  /// is no shorthand's.
  public static Optional<Expr> expand(String name, List<Expr> args) {
    Shorthand shorthand = ALL.get(name);
    if (shorthand == null) {
      return Optional.empty();
    }
    if (args.size() < shorthand.least || args.size() > shorthand.most) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          shorthand.definition.usage() + " cannot take " + args.size() + " arguments");
    }
    return Optional.of(shorthand.expansion.apply(args));
  }

  /// `sought = ANY (items)`, which reads the first three times and the second four.
  public static Expr isElement(Expr sought, Expr items) {
    // array_position treats NULL and NaN as values; with =, they match nothing.
    Expr found =
        Calls.of(
            Builtin.AND,
            Calls.of(Builtin.EQUAL, sought, sought),
            Calls.of(Builtin.IS_NOT_NULL, Calls.of(NestedFunctions.ARRAY_POSITION, items, sought)));
    Expr known =
        Calls.of(
            Builtin.AND,
            Calls.of(Builtin.IS_NOT_NULL, sought),
            Calls.of(Builtin.IS_NOT_NULL, items),
            Calls.of(
                Builtin.IS_NULL, Calls.of(NestedFunctions.ARRAY_POSITION, items, Literals.NULL)));
    Expr empty =
        Calls.of(Builtin.EQUAL, Calls.of(NestedFunctions.CARDINALITY, items), Exprs.number(0));
    return Calls.of(
        Builtin.CASE,
        found,
        Expr.TRUE,
        Calls.of(Builtin.OR, empty, known),
        Expr.FALSE,
        Literals.NULL);
  }

  private static Expr lastPosition(List<Expr> args) {
    return FunctionCatalog.function("array_length").orElseThrow().call(args);
  }

  private static void define(
      String usage, String description, int arguments, Function<List<Expr>, Expr> expansion) {
    define(usage, description, arguments, arguments, expansion);
  }

  private static void define(
      String usage, String description, int least, int most, Function<List<Expr>, Expr> expansion) {
    Shorthand shorthand =
        new Shorthand(new Declaration(usage, description), least, most, expansion);
    shorthand.definition.names().forEach(name -> ALL.put(name, shorthand));
  }
}
