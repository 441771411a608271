package dev.isinglass.plan.translate;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Analytic;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.WindowCall;
import dev.isinglass.plan.physical.WindowCall.Bound;
import dev.isinglass.plan.physical.WindowCall.Frame;
import dev.isinglass.sql.algebra.Aggregates;
import dev.isinglass.sql.algebra.RelTypes;
import dev.isinglass.sql.algebra.WindowFrames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;

/// Translates the window calls of one projection: one [Over] for each partitioning and order.
final class Windows {
  private record Layout(List<Integer> partition, List<SortKey> order) {}

  private static final Map<String, WindowCall.Function> POSITIONAL =
      Arrays.stream(WindowCall.Function.values())
          .collect(Collectors.toUnmodifiableMap(Enum::name, function -> function));

  private final Scope scope;
  private final Builder rows;
  private final Workspace workspace;
  private final Map<Layout, Map<WindowCall, Column>> layouts = new LinkedHashMap<>();

  Windows(Scope scope, Builder rows, Workspace workspace) {
    this.scope = scope;
    this.rows = rows;
    this.workspace = workspace;
  }

  /// Adds the windows to the rows, and returns each call's column.
  Map<RexOver, Column> translate(List<RexNode> projections) {
    IdentityHashMap<RexOver, Column> results = new IdentityHashMap<>();
    new RexVisitorImpl<Void>(true) {
      @Override
      public Void visitOver(RexOver over) {
        results.computeIfAbsent(over, Windows.this::add);
        return null;
      }
    }.visitEach(projections);
    // The longest order comes first, so that its sort can serve the shorter ones.
    layouts.entrySet().stream()
        .sorted(
            Comparator.comparingInt(e -> -e.getKey().partition.size() - e.getKey().order.size()))
        .forEach(entry -> rows.add(input -> over(input, entry.getKey(), entry.getValue())));
    return results;
  }

  private static Relation over(Relation input, Layout layout, Map<WindowCall, Column> calls) {
    List<Analytic> analytics = new ArrayList<>();
    calls.forEach((call, column) -> analytics.add(new Analytic(column, call)));
    return new Over(input, layout.partition, layout.order, analytics);
  }

  private Column add(RexOver over) {
    RexWindow window = over.getWindow();
    List<SortKey> order = new ArrayList<>();
    for (RexFieldCollation key : window.orderKeys) {
      order.add(Translator.sortKey(column(key.left), key.getDirection(), key.getNullDirection()));
    }
    Frame frame = frame(window, order);
    String name = over.getAggOperator().getName();
    Field result = new Field(name.toLowerCase(Locale.ROOT), RelTypes.toData(over.getType()));
    List<Integer> args = columns(over.getOperands());
    WindowCall.Function positional = POSITIONAL.get(name);
    WindowCall call =
        positional != null
            ? new WindowCall.Positional(positional, args, over.ignoreNulls(), frame, result)
            : new WindowCall.Aggregated(
                new AggregateCall(
                    Aggregates.function(over.getAggOperator()),
                    args,
                    over.isDistinct(),
                    -1,
                    List.of(),
                    result),
                frame);
    Layout layout = new Layout(columns(window.partitionKeys).stream().distinct().toList(), order);
    return layouts
        .computeIfAbsent(layout, _ -> new LinkedHashMap<>())
        .computeIfAbsent(call, _ -> workspace.newColumn(result.name(), result.type()));
  }

  /// @param order its one key is widened here, if the frame has RANGE offsets
  private Frame frame(RexWindow window, List<SortKey> order) {
    WindowCall.Unit unit = WindowCall.Unit.RANGE;
    if (window.isRows()) {
      unit = WindowCall.Unit.ROWS;
    } else if (WindowFrames.isGroups(window)) {
      unit = WindowCall.Unit.GROUPS;
    }
    List<RexWindowBound> ends = List.of(window.getLowerBound(), window.getUpperBound());
    List<Bound> bounds =
        unit == WindowCall.Unit.RANGE && ends.stream().anyMatch(end -> end.getOffset() != null)
            ? reachingBounds(ends, order)
            : ends.stream().map(Windows::countedBound).toList();
    WindowCall.Exclusion exclusion =
        switch (window.getExclude()) {
          case EXCLUDE_NO_OTHER -> WindowCall.Exclusion.NO_OTHERS;
          case EXCLUDE_CURRENT_ROW -> WindowCall.Exclusion.CURRENT_ROW;
          case EXCLUDE_GROUP -> WindowCall.Exclusion.GROUP;
          case EXCLUDE_TIES -> WindowCall.Exclusion.TIES;
        };
    return new Frame(unit, bounds.get(0), bounds.get(1), exclusion);
  }

  private static Bound countedBound(RexWindowBound end) {
    return end.isUnbounded() ? new Bound.Unbounded() : new Bound.Offset(WindowFrames.distance(end));
  }

  /// The key takes the type of its bounds, which is wide enough that an integer cannot overflow.
  private List<Bound> reachingBounds(List<RexWindowBound> ends, List<SortKey> order) {
    SortKey key = order.getFirst();
    Column column = workspace.column(key.column());
    Map<RexWindowBound, Expr> reached = new LinkedHashMap<>();
    for (RexWindowBound end : ends) {
      if (end.getOffset() != null) {
        Expr offset = scope.translate(end.getOffset());
        Builtin move = end.isPreceding() == key.descending() ? Builtin.ADD : Builtin.SUBTRACT;
        reached.put(end, move.call(widen(column, offset), offset));
      }
    }
    DataType type = Coercion.common(List.copyOf(reached.values())).orElseThrow();
    Column widened = rows.column(Exprs.cast(column, type), "range_key");
    order.set(0, new SortKey(widened.index(), key.descending(), key.nullsFirst()));
    List<Bound> bounds = new ArrayList<>();
    for (RexWindowBound end : ends) {
      Expr value = reached.get(end);
      bounds.add(
          value == null
              ? countedBound(end)
              : new Bound.Reaching(rows.column(Exprs.cast(value, type), "range_bound").index()));
    }
    return bounds;
  }

  private static Expr widen(Column key, Expr offset) {
    if (!key.type().kind().isInteger()) {
      return key;
    }
    boolean wide = key.type().equals(DataType.BIGINT) || offset.type().equals(DataType.BIGINT);
    return Exprs.cast(key, wide ? DataType.decimal(19, 0) : DataType.BIGINT);
  }

  private List<Integer> columns(List<RexNode> values) {
    return values.stream().map(value -> column(value).index()).toList();
  }

  private Column column(RexNode value) {
    return rows.column(scope.translate(value), "window_input");
  }
}
