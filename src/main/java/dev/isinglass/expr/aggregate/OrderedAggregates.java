package dev.isinglass.expr.aggregate;

import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.accepting;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.TypeRule.unchanged;
import static dev.isinglass.expr.aggregate.AggregateFunction.aggregate;
import static dev.isinglass.expr.aggregate.GeneralAggregates.SAME;

import dev.isinglass.column.Bytes;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.NestedWriter;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.GenericRules;
import dev.isinglass.expr.aggregate.AggregateFunction.OrderUse;
import dev.isinglass.expr.function.Errors;
import java.util.List;

/// The aggregates that pick from a group's rows, or list them, in some order.
public final class OrderedAggregates {
  public static final AggregateFunction FIRST =
      aggregate("first(a ORDER BY key, …)", "The value of the first row.", SAME)
          .neverFails()
          .seesNullsFrom(0)
          .ordered(OrderUse.REQUIRED, 1)
          .keepsFirst();

  /// The value of a scalar subquery, NULL included; a second row is an error.
  public static final AggregateFunction SINGLE_VALUE =
      aggregate("(SELECT a …)", "A subquery's only value.", SAME)
          .key("single_value")
          .repeatable()
          .seesNullsFrom(0)
          .gathers(OrderedAggregates::only);

  /// The fraction is a constant, so no choice of rows brings on its error.
  public static final AggregateFunction PERCENTILE_CONT =
      aggregate(
              "percentile_cont|quantile_cont(x, fraction)",
              "A percentile, interpolated.",
              fixed(DOUBLE, DOUBLE, DOUBLE))
          .neverFails()
          .repeatable()
          .ordered(OrderUse.OF_VALUE, 2)
          .ranks((group, out) -> out.values().setDouble(out.extend(1), interpolate(group)));

  public static final AggregateFunction PERCENTILE_DISC =
      aggregate(
              "percentile_disc|quantile_disc(a, fraction)",
              "The first value at or above a percentile.",
              arity(
                  2,
                  args -> accepting(args, args.getFirst().type(), args.getFirst().type(), DOUBLE)))
          .neverFails()
          .repeatable()
          .ordered(OrderUse.OF_VALUE, 2)
          .ranks((group, out) -> group.append(firstAtOrAbove(group), out));

  public static final AggregateFunction MODE =
      aggregate("mode(a)", "The most frequent value.", SAME)
          .neverFails()
          .ordered(OrderUse.OF_VALUE, 1)
          .gathers((group, out) -> pick(group, commonest(group), out));

  public static final AggregateFunction STRING_AGG =
      aggregate(
              "string_agg(a [, separator])",
              "The values joined.",
              arity(
                  2,
                  args ->
                      Coercion.accepts(VARCHAR, args.get(1)) ? GenericRules.asText(args) : null))
          .neverFails()
          .seesNullsFrom(1)
          .ordered(OrderUse.SHOWN, 2)
          .gathers(OrderedAggregates::join);

  public static final AggregateFunction ARRAY_AGG =
      aggregate(
              "array_agg|list(a)",
              "The list of values, NULLs included.",
              arity(1, args -> unchanged(args, DataType.list(args.getFirst().type()))))
          .neverFails()
          .seesNullsFrom(0)
          .ordered(OrderUse.SHOWN, 1)
          .gathers(OrderedAggregates::list);

  public static final List<AggregateFunction> ALL =
      List.of(FIRST, SINGLE_VALUE, PERCENTILE_CONT, PERCENTILE_DISC, MODE, STRING_AGG, ARRAY_AGG);

  private OrderedAggregates() {}

  private static void only(GatheredRows group, Vector out) {
    if (group.size() > 1) {
      throw Errors.badValue("A subquery used as a value returned more than one row");
    }
    Copy.append(group.argument(0), group.row(0), 1, out);
  }

  /// The two zeros tie, and which of them stands at a place depends on the workers.
  static void pick(GatheredRows group, int place, Vector out) {
    Copy.append(group.argument(0), group.row(place), 1, out);
    Order.normalizeFloats(out, out.size() - 1);
  }

  private static double fraction(RankedValues group) {
    double fraction = group.fraction();
    if (!(fraction >= 0 && fraction <= 1)) {
      throw Errors.arithmetic("A percentile must be between 0 and 1, not " + fraction);
    }
    return fraction;
  }

  private static long firstAtOrAbove(RankedValues group) {
    return Math.max(0, (long) Math.ceil(fraction(group) * group.size()) - 1);
  }

  private static double interpolate(RankedValues group) {
    double place = fraction(group) * (group.size() - 1);
    double below = group.number((long) Math.floor(place));
    double above = group.number((long) Math.ceil(place));
    double share = place - Math.floor(place);
    if (share == 0 || below == above) {
      return below + 0.0;
    }
    return Double.isFinite(above - below)
        ? below + (above - below) * share
        : below * (1 - share) + above * share;
  }

  /// Where the first of the longest runs of equal values starts.
  private static int commonest(GatheredRows group) {
    Vector values = group.argument(0);
    int best = 0;
    long bestLength = 0;
    long length = 0;
    for (int start = 0, end = 1; end <= group.size(); end++) {
      length += group.count(end - 1);
      if (end == group.size()
          || Order.compare(values, group.row(start), values, group.row(end)) != 0) {
        if (length > bestLength) {
          best = start;
          bestLength = length;
        }
        start = end;
        length = 0;
      }
    }
    return best;
  }

  private static void list(GatheredRows group, Vector out) {
    NestedWriter list = out.nested();
    list.begin();
    for (int place = 0; place < group.size(); place++) {
      list.add(group.argument(0), group.row(place));
    }
    list.end();
  }

  private static void join(GatheredRows group, Vector out) {
    Vector texts = group.argument(0);
    Vector separators = group.argument(1);
    out.appendUninitialised(0);
    for (int place = 0; place < group.size(); place++) {
      int row = group.row(place);
      if (place > 0 && !separators.isNull(row)) {
        lengthenLast(out, separators, row);
      }
      lengthenLast(out, texts, row);
    }
  }

  private static void lengthenLast(Vector out, Vector strings, int row) {
    int end = out.values().getInt(out.size());
    int length = strings.end(row) - strings.start(row);
    Bytes.copy(
        strings.text(), strings.start(row), out.ensureBytes((long) end + length), end, length);
    out.values().setInt(out.size(), end + length);
  }
}
