package dev.isinglass.sql;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.AggregateFunction;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.Signatures;
import dev.isinglass.sql.Block.Clause;
import dev.isinglass.sql.algebra.Aggregates;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/// Binds aggregates and `GROUPING`.
final class AggregateBinder {
  static final String MEDIAN = "median";
  static final String COUNT_IF = "count_if";

  private static final int MOST_GROUPING_ARGUMENTS = 31;

  /// An aggregate with its arguments coerced, before it is given to a group or a window.
  ///
  /// @param ofIntervals whether the measure counts microseconds; see [IntervalSums]
  record Typed(
      AggregateFunction function, Slot.Measure measure, DataType type, boolean ofIntervals) {
    /// The call's value, once a group or a window computes this slot.
    Expr result(Block block, Slot slot) {
      Expr column = block.column(slot, type);
      return ofIntervals ? IntervalSums.interval(column) : column;
    }
  }

  private AggregateBinder() {}

  static boolean isAggregate(String name) {
    return name.equals(MEDIAN) || name.equals(COUNT_IF) || Signatures.aggregate(name).isPresent();
  }

  static Expr bind(Block block, FunctionCall call) {
    checkPlace(block, call);
    Typed typed = block.within(Clause.AGGREGATE, () -> type(block, call));
    List<Expr> read = new ArrayList<>(typed.measure.args());
    read.add(typed.measure.filter());
    Predicate<Expr> isOuter = part -> block.slot(part) instanceof Slot.Outer;
    Predicate<Expr> isOwn = part -> part instanceof Expr.Column && !isOuter.test(part);
    // SQL gives such an aggregate to the enclosing query; computing it here would be wrong.
    if (read.stream().anyMatch(each -> Exprs.contains(each, isOuter))
        && read.stream().noneMatch(each -> Exprs.contains(each, isOwn))) {
      throw block.environment.unsupported(
          call.node(), "An aggregate of only an enclosing query's columns");
    }
    return typed.result(block, typed.measure);
  }

  static Expr grouping(Block block, FunctionCall call) {
    checkPlace(block, call);
    Grouping grouping = block.grouping;
    List<Expr> args = block.bindAll(call.args());
    if (grouping == null
        || args.isEmpty()
        || args.size() > MOST_GROUPING_ARGUMENTS
        || !grouping.keys().containsAll(args)) {
      throw block.environment.invalid(
          call.node(), "GROUPING takes 1 to 31 of the keys of GROUP BY");
    }
    return grouping.sets().size() == 1
        ? new Expr.Literal(0L, DataType.BIGINT)
        : block.column(
            new Slot.Measure(SqlStdOperatorTable.GROUPING, args, false, Expr.TRUE, List.of()),
            DataType.BIGINT);
  }

  static Typed type(Block block, FunctionCall call) {
    AggregateFunction function =
        Signatures.aggregate(call.name())
            .orElse(
                call.name().equals(MEDIAN)
                    ? AggregateFunction.PERCENTILE_CONT
                    : AggregateFunction.COUNT);
    List<Expr> args = arguments(block, call, function);
    boolean ofIntervals = IntervalSums.applies(function, args);
    if (ofIntervals) {
      args.set(0, IntervalSums.microseconds(block, args.getFirst()));
    }
    List<Ordered> order = call.order().stream().map(item -> Ordered.of(item, block::bind)).toList();
    boolean percentile =
        function == AggregateFunction.PERCENTILE_CONT
            || function == AggregateFunction.PERCENTILE_DISC;
    boolean ordersItsValue = (percentile || function == AggregateFunction.MODE) && !order.isEmpty();
    if (ordersItsValue) {
      args.addAll(0, Ordered.values(order));
    }
    if (call.isDistinct() && !args.containsAll(Ordered.values(order))) {
      throw block.environment.invalid(
          call.node(), "With DISTINCT, an aggregate can be ordered only by its arguments");
    }
    Signature signature = Signatures.resolve(function, args);
    List<Expr> coerced =
        IntStream.range(0, args.size())
            .mapToObj(i -> Calls.cast(args.get(i), signature.arguments().get(i)))
            .toList();
    if (percentile && !Exprs.columns(coerced.getLast()).isEmpty()) {
      throw block.environment.invalid(call.node(), "A percentile's fraction must be a constant");
    }
    if (ordersItsValue) {
      order = List.of(new Ordered(coerced.getFirst(), order.getFirst().descending(), false));
    } else if (function != AggregateFunction.STRING_AGG
        && function != AggregateFunction.ARRAY_AGG) {
      order = List.of();
    }
    SqlAggFunction operator = Aggregates.operator(function, signature.result());
    Expr filter = block.bindCondition(call.filter());
    return new Typed(
        function,
        new Slot.Measure(operator, coerced, call.isDistinct(), filter, order),
        signature.result(),
        ofIntervals);
  }

  private static List<Expr> arguments(Block block, FunctionCall call, AggregateFunction function) {
    List<SqlNode> nodes = call.args();
    if (call.name().equals(COUNT_IF)) {
      if (nodes.size() != 1) {
        throw block.environment.invalid(call.node(), "count_if takes one condition");
      }
      return List.of(Calls.of(Builtin.NULLIF, block.bindCondition(nodes.getFirst()), Expr.FALSE));
    }
    if (function == AggregateFunction.COUNT) {
      if (nodes.size() == 1
          && nodes.getFirst() instanceof SqlIdentifier star
          && star.isStar()
          && star.names.size() == 1) {
        return new ArrayList<>();
      }
      if (nodes.size() > 1 && !call.isDistinct()) {
        throw block.environment.invalid(call.node(), "count takes * or one argument");
      }
    }
    List<Expr> args = block.bindAll(nodes);
    if (call.name().equals(MEDIAN)) {
      args.add(new Expr.Literal(0.5, DataType.DOUBLE));
    }
    return args;
  }

  private static void checkPlace(Block block, FunctionCall call) {
    if (!block.clause().followsGrouping) {
      throw block.environment.invalid(
          call.node(),
          "The aggregate " + call.name() + " cannot be used in " + block.clause().description);
    }
  }
}
