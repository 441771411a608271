package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.expr.catalog.Literals;
import dev.isinglass.expr.catalog.TimeCounts;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One call of an aggregate, from the form that the user wrote to the engine's measures.
public final class AggregateBinder {
  /// The aggregates that are written out as another.
  static final List<Declaration> SHORTHANDS =
      List.of(
          new Declaration("median(x)", "The middle value, interpolated."),
          new Declaration("count_if(condition)", "The rows where it is true."),
          new Declaration("regr_count(y, x)", "The rows where neither is NULL."),
          new Declaration("last(a ORDER BY key, …)", "The value of the last row."),
          new Declaration("arg_min|min_by(a, key)", "The value where the key is least."),
          new Declaration("arg_max|max_by(a, key)", "The value where the key is greatest."));

  static final Declaration GROUPING =
      new Declaration("grouping(key, …)", "A bit for each key that the row's grouping set lacks.");

  private static final int MOST_GROUPING_ARGUMENTS = 31;

  private final Block block;
  private final Syntax.Call call;
  private final List<Expr> args;
  private final AggregateFunction function;
  private List<Ordered> order;
  private Expr filter;

  /// Binds the arguments and clauses.
  AggregateBinder(Block block, Syntax.Call call) {
    this.block = block;
    this.call = call;
    this.args = new ArrayList<>();
    List<Ordered> keys = call.order().stream().map(item -> Ordered.of(item, block::bind)).toList();
    this.filter = block.bindCondition(call.filter());
    this.order = keys.stream().map(key -> key.by(guardedIfFallible(key.value()))).toList();
    this.function = writeOut();
    settleOrder();
  }

  /// A call without OVER.
  static Expr bind(Block block, Syntax.Call call) {
    checkPlace(block, call);
    return block.within(
        Clause.AGGREGATE,
        () -> new AggregateBinder(block, call).result(measure -> checkOwner(block, call, measure)));
  }

  static Expr grouping(Block block, Syntax.Call call) {
    checkPlace(block, call);
    GroupBy grouping = block.grouping;
    List<Expr> args = block.bindAll(call.args());
    if (grouping == null
        || args.isEmpty()
        || args.size() > MOST_GROUPING_ARGUMENTS
        || !grouping.keys().containsAll(args)) {
      throw block.environment.invalid(call, "GROUPING takes 1 to 31 of the keys of GROUP BY");
    }
    return grouping.sets().size() == 1
        ? new Expr.Literal(0L, DataType.BIGINT)
        : block.column(new Slot.GroupingBits(args), DataType.BIGINT);
  }

  private static void checkPlace(Block block, Syntax.Call call) {
    if (!block.clause().followsGrouping) {
      throw block.environment.invalid(
          call,
          "The aggregate " + call.name() + " cannot be used in " + block.clause().description);
    }
  }

  /// SQL gives an aggregate of only outer columns to the enclosing query; here it would be wrong.
  private static Slot checkOwner(Block block, Syntax.Call call, Slot.Aggregated measure) {
    List<Expr> read = Exprs.concat(measure.args(), List.of(measure.filter()));
    Predicate<Expr> isOwn = part -> part instanceof Expr.Column || block.input(part) != null;
    if (read.stream().anyMatch(Exprs::readsRow)
        && read.stream().noneMatch(each -> Exprs.contains(each, isOwn))) {
      throw block.environment.unsupported(
          call, "An aggregate of only an enclosing query's columns");
    }
    return measure;
  }

  public static boolean isAggregate(String name) {
    return FunctionCatalog.aggregate(name).isPresent()
        || SHORTHANDS.stream().anyMatch(shorthand -> shorthand.names().contains(name));
  }

  /// The call's value. A list of fractions makes a percentile for each.
  ///
  /// @param computer has a group or a window compute a measure
  Expr result(Function<Slot.Aggregated, Slot> computer) {
    if (!isPercentile(function) || args.size() != 2 || args.getLast().type().kind() != Kind.LIST) {
      return result(args, computer);
    }
    if (!Exprs.isCall(args.getLast(), Builtin.MAKE_LIST) || args.getLast().args().isEmpty()) {
      throw invalid("Write a percentile's fractions like ARRAY[0.1, 0.9]");
    }
    Expr value = block.share(args.getFirst(), args.getLast().args().size());
    List<Expr> each =
        args.getLast().args().stream()
            .map(fraction -> result(List.of(value, fraction), computer))
            .toList();
    Expr any = Calls.of(Builtin.IS_NOT_NULL, Calls.of(Builtin.COALESCE, each));
    return Calls.of(Builtin.CASE, any, Calls.of(Builtin.MAKE_LIST, each), Literals.NULL);
  }

  private Expr result(List<Expr> given, Function<Slot.Aggregated, Slot> computer) {
    List<Expr> values = new ArrayList<>(given);
    DataType first = values.isEmpty() ? DataType.NULL : values.getFirst().type();
    boolean ofTimes = TimeCounts.applies(function, first);
    if (ofTimes) {
      values.set(0, TimeCounts.count(guarded(values.getFirst()), it -> block.share(it, 4)));
    }
    Signature signature = function.declaration().resolve(values);
    List<Expr> coerced =
        IntStream.range(0, values.size())
            .mapToObj(i -> Calls.cast(values.get(i), signature.arguments().get(i)))
            .toList();
    if (isPercentile(function) && Exprs.readsRow(coerced.getLast())) {
      throw invalid("A percentile's fraction must be a constant");
    }
    List<Ordered> keys =
        ordersItsValue()
            ? List.of(new Ordered(coerced.getFirst(), order.getFirst().descending(), false))
            : order;
    Slot.Aggregated measure = new Slot.Aggregated(function, coerced, call.distinct(), filter, keys);
    Expr column = block.column(computer.apply(measure), signature.result());
    return ofTimes ? TimeCounts.time(column, first) : column;
  }

  /// Binds the arguments, as those of the aggregate that the name stands for.
  private AggregateFunction writeOut() {
    String name = call.name();
    List<Syntax> nodes = call.args();
    if (name.equals("count_if")) {
      requireArguments(1, "one condition");
      Expr condition = guardedIfFallible(block.bindCondition(nodes.getFirst()));
      args.add(Calls.of(Builtin.NULLIF, condition, Expr.FALSE));
      return GeneralAggregates.COUNT;
    }
    if (name.equals("count")) {
      if (nodes.size() > 1 && !call.distinct()) {
        throw invalid("count takes * or one argument");
      }
      if (nodes.size() == 1
          && nodes.getFirst() instanceof Syntax.Star star
          && star.qualifier().isEmpty()) {
        return GeneralAggregates.COUNT;
      }
    }
    // A percentile's fraction comes last, and stays a constant.
    boolean endsInFraction =
        FunctionCatalog.aggregate(name).filter(AggregateBinder::isPercentile).isPresent();
    for (Expr arg : block.bindAll(nodes)) {
      args.add(endsInFraction && args.size() == nodes.size() - 1 ? arg : guardedIfFallible(arg));
    }
    return switch (name) {
      case "median" -> {
        requireArguments(order.isEmpty() ? 1 : 0, "one value, and no order");
        args.add(new Expr.Literal(0.5, DataType.DOUBLE));
        yield OrderedAggregates.PERCENTILE_CONT;
      }
      case "regr_count" -> {
        requireArguments(2, "y and x");
        yield GeneralAggregates.COUNT;
      }
      case "arg_min", "min_by", "arg_max", "max_by" -> {
        requireArguments(2, "a value and a key");
        skipNulls();
        Ordered key = new Ordered(args.removeLast(), name.contains("max"), false);
        order = Stream.concat(Stream.of(key), order.stream()).toList();
        yield OrderedAggregates.FIRST;
      }
      case "last" -> {
        requireArguments(1, "one value");
        order = order.stream().map(Ordered::reversed).toList();
        yield OrderedAggregates.FIRST;
      }
      case "any_value" -> {
        if (order.isEmpty()) {
          yield GeneralAggregates.ANY_VALUE;
        }
        requireArguments(1, "one value");
        skipNulls();
        yield OrderedAggregates.FIRST;
      }
      case "string_agg" -> {
        if (args.size() == 1) {
          args.add(Exprs.text(","));
        }
        yield OrderedAggregates.STRING_AGG;
      }
      default -> FunctionCatalog.aggregate(name).orElseThrow();
    };
  }

  /// Leaves an order only where the result shows it.
  private void settleOrder() {
    if (ordersItsValue()) {
      order =
          order.stream()
              .map(key -> new Ordered(block.share(key.value(), 2), key.descending(), false))
              .toList();
      args.addAll(0, Ordered.values(order));
    }
    if (call.distinct() && !args.containsAll(Ordered.values(order))) {
      throw invalid("With DISTINCT, an aggregate can be ordered only by its arguments");
    }
    switch (function.orderUse()) {
      case REQUIRED -> {
        if (order.isEmpty()) {
          throw invalid(
              "%1$s needs an order, as in %1$s(x ORDER BY time); else use any_value or %1$s_value"
                  .formatted(call.name()));
        }
      }
      case SHOWN -> {
        // PostgreSQL sorts to find the distinct values, and queries have come to rely on it.
        if (call.distinct() && order.isEmpty() && !args.isEmpty()) {
          order = List.of(new Ordered(args.getFirst(), false, false));
        }
      }
      case IGNORED -> order = List.of();
      case OF_VALUE -> {}
    }
  }

  private Expr guardedIfFallible(Expr value) {
    boolean fallible =
        Traits.canFail(value)
            || Exprs.contains(value, part -> block.slot(part) instanceof Slot.Subquery);
    return fallible ? guarded(value) : value;
  }

  /// The value in the rows that FILTER keeps. The others do not evaluate it, so they raise no
  /// error.
  private Expr guarded(Expr value) {
    if (filter.equals(Expr.TRUE)) {
      return value;
    }
    filter = block.share(filter, 2);
    return Predicates.guarded(filter, value);
  }

  private void skipNulls() {
    args.replaceAll(arg -> block.share(arg, 2));
    List<Expr> conditions = new ArrayList<>(List.of(filter));
    args.forEach(arg -> conditions.add(Calls.of(Builtin.IS_NOT_NULL, arg)));
    filter = Exprs.and(conditions);
  }

  private static boolean isPercentile(AggregateFunction function) {
    return function == OrderedAggregates.PERCENTILE_CONT
        || function == OrderedAggregates.PERCENTILE_DISC;
  }

  /// Whether the value stands in `WITHIN GROUP (ORDER BY …)`.
  private boolean ordersItsValue() {
    return function.orderUse() == AggregateFunction.OrderUse.OF_VALUE && !order.isEmpty();
  }

  private void requireArguments(int count, String which) {
    if (call.args().size() != count) {
      throw invalid(call.name() + " takes " + which);
    }
  }

  private IsinglassException invalid(String detail) {
    return block.environment.invalid(call, detail);
  }
}
