package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds a call that has an OVER clause.
final class WindowBinder {
  /// The functions of a row's position, as against aggregates over a frame.
  static final Map<String, Analytic.Position> POSITIONAL =
      Stream.of(Analytic.Position.values())
          .collect(
              Collectors.toUnmodifiableMap(
                  function -> function.name().toLowerCase(Locale.ROOT), function -> function));

  static final List<Declaration> DEFINITIONS =
      List.of(
          new Declaration("row_number()", "The row's place in its partition, from 1."),
          new Declaration("rank()", "The row number of the first peer."),
          new Declaration("dense_rank()", "As rank, without gaps."),
          new Declaration("percent_rank()", "The rank, from 0 to 1."),
          new Declaration("cume_dist()", "The share of rows up to the last peer."),
          new Declaration("ntile(n)", "Which of n equal buckets holds the row."),
          new Declaration("lag(a [, rows [, default]])", "The value of an earlier row."),
          new Declaration("lead(a [, rows [, default]])", "The value of a later row."),
          new Declaration("first_value(a)", "The value of the frame's first row."),
          new Declaration("last_value(a)", "The value of the frame's last row."),
          new Declaration("nth_value(a, n)", "The value of the frame's nth row."));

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
          return AggregateUse.isAggregate(call.name())
              ? aggregated(block, call, window)
              : positional(block, call, window);
        });
  }

  private static Expr aggregated(Block block, Syntax.Call call, WindowSpec window) {
    if (call.nulls() != null) {
      throw block.environment.invalid(
          call, "An aggregate takes neither IGNORE NULLS nor RESPECT NULLS");
    }
    return new AggregateUse(block, call)
        .result(
            measure ->
                new Slot.Windowed(
                    new Analytic.Aggregated(measure.function(), measure.distinct()),
                    arguments(measure.function(), measure),
                    window));
  }

  /// A window's calls have no order and no filter. The row's place stands for the order, and
  /// a NULL, which an aggregate skips, for a row that the filter drops.
  private static List<Expr> arguments(AggregateFunction function, Slot.Aggregated measure) {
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
    Analytic.Position function = POSITIONAL.get(call.name());
    if (function == null) {
      throw block.environment.invalid(call, "Only an aggregate or a window function takes OVER");
    }
    if (call.hasAggregateClauses() || (call.nulls() != null && !function.givesValue())) {
      throw block.environment.invalid(call, call.name() + " takes no such clause");
    }
    List<Expr> args = block.bindAll(call.args());
    Signature signature = signature(function, args);
    if (signature == null
        || signature.arguments().size() != args.size()
        || !IntStream.range(0, args.size())
            .allMatch(i -> Coercion.accepts(signature.arguments().get(i), args.get(i)))) {
      throw block.environment.invalid(
          call, "Cannot apply " + call.name() + " to " + args.stream().map(Expr::type).toList());
    }
    boolean ignoreNulls = "IGNORE".equals(call.nulls());
    return block.column(
        new Slot.Windowed(
            new Analytic.Positional(function, ignoreNulls), signature.coerce(args), window),
        signature.result());
  }

  private static @Nullable Signature signature(Analytic.Position function, List<Expr> args) {
    DataType value = args.isEmpty() ? DataType.NULL : args.getFirst().type();
    return switch (function) {
      case PERCENT_RANK, CUME_DIST -> new Signature(List.of(), DataType.DOUBLE);
      case NTILE -> new Signature(List.of(DataType.BIGINT), DataType.BIGINT);
      case FIRST_VALUE, LAST_VALUE -> new Signature(List.of(value), value);
      case NTH_VALUE -> new Signature(List.of(value, DataType.BIGINT), value);
      case LAG, LEAD -> {
        DataType type =
            args.size() == 3
                ? Coercion.common(List.of(args.getFirst(), args.getLast())).orElse(null)
                : value;
        int count = Math.clamp(args.size(), 1, 3);
        yield type == null
            ? null
            : new Signature(List.of(type, DataType.BIGINT, type).subList(0, count), type);
      }
      default -> new Signature(List.of(), DataType.BIGINT);
    };
  }
}
