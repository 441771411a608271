package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.WindowFrame;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.WindowSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/// Computes window calls: one [LogicalWindow] for each partitioning and order.
final class WindowStack {
  private record Arrangement(List<Variable> partition, List<OrderKey> order) {}

  private final PlanBuilder rows;
  private final Function<Expr, Variable> operands;
  private final Map<Arrangement, List<Analytic>> arrangements = new LinkedHashMap<>();

  /// @param operands gives the variable of each argument and key
  WindowStack(LogicalNode input, Function<Expr, Variable> operands) {
    this.rows = new PlanBuilder(input);
    this.operands = operands;
  }

  /// The variable that will hold the call's value.
  Variable add(Slot.Windowed call, DataType type) {
    WindowSpec window = call.window().sortable();
    List<OrderKey> order = new ArrayList<>();
    window.order().forEach(key -> order.add(key.on(operands.apply(key.value()))));
    WindowFrame frame = frame(window, order);
    String name =
        switch (call.function()) {
          case Analytic.Aggregated aggregated -> aggregated.function().key();
          case Analytic.Positional positional ->
              positional.function().name().toLowerCase(Locale.ROOT);
        };
    Variable result = rows.workspace().newVariable(name, type);
    arrangements
        .computeIfAbsent(
            new Arrangement(window.partition().stream().map(operands).distinct().toList(), order),
            _ -> new ArrayList<>())
        .add(
            new Analytic(
                result, call.function(), call.args().stream().map(operands).toList(), frame));
    return result;
  }

  /// The longest order comes first, so that its sort can serve the shorter ones.
  LogicalNode build() {
    List<Arrangement> all = new ArrayList<>(arrangements.keySet());
    all.sort(Comparator.comparingInt(each -> -each.partition.size() - each.order.size()));
    for (Arrangement each : all) {
      List<Analytic> calls = Objects.requireNonNull(arrangements.get(each));
      rows.add(input -> new LogicalWindow(input, each.partition, each.order, calls));
    }
    return rows.build();
  }

  /// @param order its one key is widened here, if the frame has RANGE offsets
  private WindowFrame frame(WindowSpec window, List<OrderKey> order) {
    List<WindowSpec.End> ends = List.of(window.start(), window.end());
    List<WindowFrame.Bound> bounds =
        window.unit() == WindowFrame.Unit.RANGE
                && ends.stream().anyMatch(end -> end.offset() != null)
            ? reachingBounds(ends, order)
            : ends.stream().map(WindowStack::countedBound).toList();
    return new WindowFrame(window.unit(), bounds.get(0), bounds.get(1), window.exclusion());
  }

  private static WindowFrame.Bound countedBound(WindowSpec.End end) {
    if (end.offset() instanceof Expr.Literal(Long count, DataType _)) {
      return new WindowFrame.Offset(end.side() * count);
    }
    return end.isUnbounded() ? new WindowFrame.Unbounded() : new WindowFrame.Offset(0);
  }

  /// The key takes the type of its bounds, which is wide enough that an integer cannot overflow.
  private List<WindowFrame.Bound> reachingBounds(List<WindowSpec.End> ends, List<OrderKey> order) {
    OrderKey key = order.getFirst();
    Map<WindowSpec.End, Expr> reached = new LinkedHashMap<>();
    for (WindowSpec.End end : ends) {
      Expr offset = end.offset();
      if (offset != null) {
        Builtin move = (end.side() < 0) == key.descending() ? Builtin.ADD : Builtin.SUBTRACT;
        reached.put(end, Calls.of(move, widen(key.column(), offset), offset));
      }
    }
    DataType type = Coercion.common(List.copyOf(reached.values())).orElseThrow();
    Variable widened = rows.column(Exprs.cast(key.column(), type), "range_key");
    order.set(0, new OrderKey(widened, key.descending(), key.nullsFirst()));
    List<WindowFrame.Bound> bounds = new ArrayList<>();
    for (WindowSpec.End end : ends) {
      Expr value = reached.get(end);
      bounds.add(
          value == null
              ? countedBound(end)
              : new WindowFrame.Reaching(rows.column(Exprs.cast(value, type), "range_bound")));
    }
    return bounds;
  }

  private static Expr widen(Variable key, Expr offset) {
    if (!key.type().kind().isInteger()) {
      return key;
    }
    boolean wide = key.type().equals(DataType.BIGINT) || offset.type().equals(DataType.BIGINT);
    return Exprs.cast(key, wide ? DataType.decimal(19, 0) : DataType.BIGINT);
  }
}
