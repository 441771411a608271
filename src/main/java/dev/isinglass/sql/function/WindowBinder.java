package dev.isinglass.sql.function;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.PositionFunction;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.Slot.WindowSpec;
import java.util.ArrayList;
import java.util.List;

/// Binds a call that has an OVER clause.
final class WindowBinder {
  private WindowBinder() {}

  static Expr bind(Block block, Syntax.Call call, Syntax.Window over) {
    if (!block.clause().followsWindows) {
      throw block.environment.invalid(
          call, "A window function cannot be used in " + block.clause().description);
    }
    return block.within(
        Clause.WINDOW,
        () -> {
          WindowSpec window = new WindowSpecBinder(block).bind(over, block.windows);
          return AggregateBinder.isAggregate(call.name())
              ? aggregated(block, call, window)
              : positional(block, call, window);
        });
  }

  private static Expr aggregated(Block block, Syntax.Call call, WindowSpec window) {
    if (call.nulls() != null) {
      throw block.environment.invalid(
          call, "An aggregate takes neither IGNORE NULLS nor RESPECT NULLS");
    }
    return new AggregateBinder(block, call)
        .result(
            measure ->
                new Slot.Windowed(
                    new Analytic.Aggregated(measure.function(), measure.distinct()),
                    arguments(measure),
                    window));
  }

  /// A window's calls have no order and no filter. The row's place stands for the order, and
  /// a NULL, which an aggregate skips, for a row that the filter drops.
  private static List<Expr> arguments(Slot.Aggregated measure) {
    AggregateFunction function = measure.function();
    List<Expr> args = new ArrayList<>(measure.args());
    boolean filtered = !measure.filter().equals(Expr.TRUE);
    boolean placed =
        function.orderUse() == AggregateFunction.OrderUse.OF_VALUE
            ? measure.order().stream().anyMatch(Ordered::descending)
            : !measure.order().isEmpty() || (filtered && !function.skipsNulls(0));
    if (placed) {
      List<Ordered> order = measure.order();
      args.add(
          Ordered.place(order.isEmpty() ? List.of(new Ordered(Expr.TRUE, false, false)) : order));
    } else if (filtered && args.isEmpty()) {
      args.add(Expr.TRUE);
    }
    if (filtered) {
      int index = placed ? args.size() - 1 : 0;
      args.set(index, Predicates.guarded(measure.filter(), args.get(index)));
    }
    return args;
  }

  private static Expr positional(Block block, Syntax.Call call, WindowSpec window) {
    PositionFunction function =
        PositionFunction.find(call.name())
            .orElseThrow(
                () ->
                    block.environment.invalid(
                        call, "Only an aggregate or a window function takes OVER"));
    if (call.hasAggregateClauses() || (call.nulls() != null && !function.givesValue())) {
      throw block.environment.invalid(call, call.name() + " takes no such clause");
    }
    List<Expr> args = block.bindAll(call.args());
    Signature signature = function.declaration().resolve(args);
    Analytic.Positional positional =
        new Analytic.Positional(function, "IGNORE".equals(call.nulls()));
    return block.column(
        new Slot.Windowed(positional, signature.coerce(args), window), signature.result());
  }
}
