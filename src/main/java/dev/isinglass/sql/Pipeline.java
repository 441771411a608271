package dev.isinglass.sql;

import com.google.common.collect.ImmutableList;
import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.Aggregates;
import dev.isinglass.sql.algebra.LogicalUnnest;
import dev.isinglass.sql.algebra.RelBuilders;
import dev.isinglass.sql.algebra.RelTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// Stacks the nodes that evaluate a [Block]'s expressions. Except in [#group] they only add
/// columns, so a correlated reference finds its column at the same position in all of them.
final class Pipeline {
  private final Block block;

  /// Where each expression that has been computed is. Until grouping, the input's columns are too.
  private final Map<Expr, Integer> computed = new HashMap<>();

  private RelNode rel;
  private boolean grouped;

  Pipeline(Block block, RelNode input) {
    this.block = block;
    this.rel = input;
  }

  RelNode rel() {
    return rel;
  }

  void filter(Expr condition) {
    if (!condition.equals(Expr.TRUE)) {
      Translation translation = translation(List.of(condition));
      RexNode rex = translation.toRex(condition);
      rel = Rels.filter(rel, rex, translation.variables());
    }
  }

  /// The node that gives these values and no others.
  RelNode project(List<Expr> values, List<String> names) {
    Translation translation = translation(values);
    List<RexNode> projects = translation.toRex(values);
    return Rels.project(rel, projects, names, translation.variables());
  }

  /// Fails as evaluating the expression here would, but adds nothing.
  void check(Expr expr) {
    if (grouped && find(expr) == null) {
      switch (block.slot(expr)) {
        case Slot.Once once -> check(once.value());
        case Slot.Subquery query -> query.operands().forEach(this::check);
        case Slot.Element element -> check(element.list());
        case Slot.Analytic call -> operands(call).forEach(this::check);
        case Slot.Outer _, Slot.Measure _ -> {}
        case null -> {
          if (expr instanceof Expr.Column) {
            new Translation(block, this::reference).toRex(expr);
          }
          expr.args().forEach(this::check);
        }
      }
    }
  }

  /// Leaves the keys, and then every aggregate of the block.
  void group(Grouping grouping) {
    Map<Expr.Column, Slot.Measure> measures = block.slots(Slot.Measure.class);
    List<Expr> inputs = new ArrayList<>(grouping.keys());
    // A grouping set blanks its keys, so aggregates read copies of them.
    Map<Expr, Integer> copies = new HashMap<>();
    Function<Expr, Integer> copy =
        value ->
            copies.computeIfAbsent(
                value,
                _ -> {
                  inputs.add(value);
                  return inputs.size() - 1;
                });
    List<AggregateCall> calls = new ArrayList<>();
    for (Slot.Measure measure : measures.values()) {
      boolean ofKeys = measure.function().getKind() == SqlKind.GROUPING;
      calls.add(call(measure, ofKeys ? grouping.keys()::indexOf : copy));
    }
    if (!inputs.isEmpty()) {
      Translation translation = translation(inputs);
      List<RexNode> projects = translation.toRex(inputs);
      rel = Rels.project(rel, projects, translation.variables());
    }
    rel = grouping.aggregate(rel, calls);
    grouped = true;
    computed.clear();
    remember(grouping.keys(), 0);
    remember(List.copyOf(measures.keySet()), grouping.keys().size());
  }

  /// Computes the block's window functions that are not computed yet.
  void windows() {
    Map<Expr.Column, Slot.Analytic> calls = block.slots(Slot.Analytic.class);
    calls.keySet().removeAll(computed.keySet());
    if (calls.isEmpty()) {
      return;
    }
    append(calls.values().stream().flatMap(call -> operands(call).stream()).toList());
    List<RexNode> projects = Rels.references(rel);
    remember(List.copyOf(calls.keySet()), projects.size());
    calls.forEach((column, call) -> projects.add(over(call, column.type())));
    rel = Rels.project(rel, projects, Set.of());
  }

  /// Expands the select list's `unnest` calls, side by side.
  void elements() {
    Map<Expr.Column, Slot.Element> elements = block.slots(Slot.Element.class);
    if (!elements.isEmpty()) {
      int first = unnest(elements.values().stream().map(Slot.Element::list).toList(), false, false);
      remember(List.copyOf(elements.keySet()), first);
    }
  }

  /// Returns the position of the first column that it adds.
  int unnest(List<Expr> collections, boolean ordinality, boolean outer) {
    append(collections);
    List<Integer> columns =
        collections.stream().map(each -> Objects.requireNonNull(find(each))).toList();
    int first = rel.getRowType().getFieldCount();
    rel = new LogicalUnnest(rel, columns, ordinality, outer);
    return first;
  }

  private RexNode over(Slot.Analytic call, DataType type) {
    WindowSpec window = call.window().sortable();
    Function<Expr, RexNode> column = operand -> Objects.requireNonNull(reference(operand));
    return RelBuilders.REX.makeOver(
        RelTypes.toRel(type),
        call.function(),
        call.args().stream().map(column).toList(),
        window.partition().stream().map(column).toList(),
        window.order().stream()
            .map(key -> key.on(column.apply(key.value())))
            .collect(ImmutableList.toImmutableList()),
        window.start(),
        window.end(),
        window.exclusion(),
        window.rows(),
        true,
        false,
        call.distinct(),
        call.ignoreNulls());
  }

  private static List<Expr> operands(Slot.Analytic call) {
    WindowSpec window = call.window().sortable();
    return Stream.of(call.args(), window.partition(), Ordered.values(window.order()))
        .flatMap(List::stream)
        .toList();
  }

  /// @param column gives the position of a value in the aggregate's input
  private static AggregateCall call(Slot.Measure measure, Function<Expr, Integer> column) {
    List<Integer> args = measure.args().stream().map(column).toList();
    List<Integer> keys = Ordered.values(measure.order()).stream().map(column).toList();
    int filter =
        measure.filter().equals(Expr.TRUE)
            ? -1
            : column.apply(Exprs.predicate(Builtin.IS_TRUE, measure.filter()));
    RelCollation order = Ordered.collation(measure.order(), keys);
    String name = measure.function().getName().toLowerCase(Locale.ROOT);
    return Aggregates.call(measure.function(), measure.distinct(), args, filter, order, name);
  }

  /// Makes a column of each value that is not one yet.
  private void append(List<Expr> values) {
    List<Expr> missing = values.stream().filter(value -> find(value) == null).distinct().toList();
    if (!missing.isEmpty()) {
      Translation translation = translation(missing);
      List<RexNode> projects = Rels.references(rel);
      int first = projects.size();
      projects.addAll(translation.toRex(missing));
      rel = Rels.project(rel, projects, translation.variables());
      remember(missing, first);
    }
  }

  /// First computes the values that these expressions must see only once.
  private Translation translation(List<Expr> exprs) {
    exprs.forEach(this::computeShared);
    return new Translation(block, this::reference);
  }

  private void computeShared(Expr expr) {
    if (find(expr) != null) {
      return;
    }
    if (block.slot(expr) instanceof Slot.Once once) {
      Translation translation = translation(List.of(once.value()));
      List<RexNode> projects = Rels.references(rel);
      projects.add(translation.toRex(once.value()));
      rel = Rels.project(rel, projects, translation.variables());
      computed.put(expr, projects.size() - 1);
    } else if (block.slot(expr) instanceof Slot.Subquery query) {
      query.operands().forEach(this::computeShared);
    }
    for (Expr arg : expr.args()) {
      computeShared(arg);
    }
  }

  private void remember(List<? extends Expr> values, int first) {
    for (int i = 0; i < values.size(); i++) {
      computed.put(values.get(i), first + i);
    }
  }

  private @Nullable Integer find(Expr expr) {
    if (!grouped && expr instanceof Expr.Column column && block.slot(column) == null) {
      return column.index();
    }
    return computed.isEmpty() ? null : computed.get(expr);
  }

  private @Nullable RexNode reference(Expr expr) {
    Integer position = find(expr);
    return position == null ? null : RexInputRef.of(position, rel.getRowType());
  }
}
