package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.Analytic;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalUnnest;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.Measure;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.Slot.WindowSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Stacks the nodes that evaluate a [Block]'s expressions. Except in [#group] they only add
/// columns.
final class Pipeline {
  private record Arrangement(List<Variable> partition, List<OrderKey> order) {}

  final Block block;
  private final Workspace workspace;

  /// The expressions that have been computed. Until grouping, the input's columns are there too.
  private final Map<Expr, Variable> computed = new HashMap<>();

  /// What was computed for the rows that have since been grouped.
  private Set<Expr> beforeGrouping = Set.of();

  private LogicalNode node;
  private boolean grouped;

  Pipeline(Environment environment, FromClause input, Block.Clause clause) {
    this(new Block(environment, input.scope(), clause), input.node());
  }

  Pipeline(Block block, LogicalNode input) {
    this.block = block;
    this.workspace = input.workspace();
    this.node = input;
  }

  LogicalNode node() {
    return node;
  }

  void filter(Expr condition) {
    computeShared(condition);
    PlanBuilder rows = new PlanBuilder(node);
    new Evaluation(block, this::find, _ -> rows).filter(condition, rows);
    node = rows.build();
  }

  /// The rows so far, with these values as their columns.
  BoundQuery select(List<Expr> values, List<String> names) {
    List<Variable> columns = compute(values, names);
    return new BoundQuery(node, columns, names);
  }

  /// Fails as evaluating the expression here would, but adds nothing.
  Expr check(Expr expr) {
    if (grouped && find(expr) == null) {
      switch (block.slot(expr)) {
        case Slot.Once _ when beforeGrouping.contains(expr) ->
            throw new IsinglassException(
                ErrorCode.VALIDATION,
                "This volatile value is used before grouping, so it must appear in GROUP BY");
        case Slot.Once once -> check(once.value());
        case Slot.Subquery query -> query.operands().forEach(this::check);
        case Slot.Element element -> check(element.list());
        case Slot.Windowed call -> operands(call).forEach(this::check);
        case Slot.Aggregated _, Slot.GroupingBits _ -> {}
        case null -> {
          if (expr instanceof Variable column && block.input(column) != null) {
            throw block.ungrouped(column);
          }
          expr.args().forEach(this::check);
        }
      }
    }
    return expr;
  }

  /// Leaves the keys, and then every aggregate of the block.
  void group(GroupBy grouping) {
    Map<Expr.Column, Slot.Aggregated> calls = block.slots(Slot.Aggregated.class);
    Map<Expr.Column, Slot.GroupingBits> bits = block.slots(Slot.GroupingBits.class);
    List<Expr> inputs =
        Exprs.concat(
            grouping.keys(),
            calls.values().stream().flatMap(call -> operands(call).stream()).distinct().toList());
    List<Variable> columns = compute(inputs, null);
    remember(inputs, columns);
    List<Variable> keys = columns.subList(0, grouping.keys().size());
    Set<String> names = new HashSet<>();
    List<Measure> measures = new ArrayList<>();
    calls.forEach(
        (column, call) -> {
          String name = Names.unique(call.function().key(), 0, names);
          measures.add(measure(call, workspace.newVariable(name, column.type())));
        });
    List<List<Integer>> groupingCalls =
        bits.values().stream()
            .map(call -> call.keys().stream().map(grouping.keys()::indexOf).toList())
            .toList();
    BoundQuery groups =
        new GroupingSets(workspace, keys, grouping.sets(), measures).over(node, groupingCalls);
    node = groups.node();
    grouped = true;
    beforeGrouping = new HashSet<>(computed.keySet());
    computed.clear();
    remember(
        Stream.of(grouping.keys(), calls.keySet(), bits.keySet())
            .<Expr>flatMap(Collection::stream)
            .toList(),
        groups.columns());
  }

  /// Computes the block's window functions that are not computed yet.
  void windows() {
    Map<Expr.Column, Slot.Windowed> calls = block.slots(Slot.Windowed.class);
    calls.keySet().removeAll(computed.keySet());
    if (calls.isEmpty()) {
      return;
    }
    append(calls.values().stream().flatMap(call -> operands(call).stream()).toList());
    Map<Arrangement, List<Analytic>> nodes = new LinkedHashMap<>();
    calls.forEach(
        (column, call) -> {
          WindowSpec window = call.window().sortable();
          Variable result = workspace.newVariable(call.function().name(), column.type());
          Arrangement arrangement =
              new Arrangement(
                  variables(window.partition()).stream().distinct().toList(),
                  window.order().stream().map(key -> key.on(variable(key.value()))).toList());
          nodes
              .computeIfAbsent(arrangement, _ -> new ArrayList<>())
              .add(
                  new Analytic(
                      result,
                      call.function(),
                      variables(call.args()),
                      window.frame().map(this::variable)));
          computed.put(column, result);
        });
    // The longest order comes first, so that its sort can serve the shorter ones.
    nodes.keySet().stream()
        .sorted(Comparator.comparingInt(it -> -it.partition.size() - it.order.size()))
        .forEach(
            it ->
                node =
                    new LogicalWindow(
                        node, it.partition, it.order, Objects.requireNonNull(nodes.get(it))));
  }

  /// Expands the select list's `unnest` calls, side by side.
  void elements() {
    Map<Expr.Column, Slot.Element> elements = block.slots(Slot.Element.class);
    if (!elements.isEmpty()) {
      remember(
          List.copyOf(elements.keySet()),
          unnest(elements.values().stream().map(Slot.Element::list).toList(), false, false));
    }
  }

  /// Returns the columns that it adds.
  List<Variable> unnest(List<Expr> collections, boolean ordinality, boolean outer) {
    append(collections);
    List<Field> fields = new ArrayList<>();
    collections.forEach(collection -> fields.addAll(collection.type().children()));
    if (ordinality) {
      fields.add(new Field("ordinality", DataType.BIGINT));
    }
    List<Variable> produced = workspace.newVariables(fields);

    node = new LogicalUnnest(node, variables(collections), ordinality, outer, produced);
    return produced;
  }

  private static List<Expr> operands(Slot.Windowed call) {
    WindowSpec window = call.window().sortable();
    return Stream.of(
            call.args(),
            window.partition(),
            Ordered.values(window.order()),
            window.frame().reached())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Expr> operands(Slot.Aggregated call) {
    List<Expr> values = Exprs.concat(call.args(), Ordered.values(call.order()));
    return call.filter().equals(Expr.TRUE)
        ? values
        : Exprs.concat(values, List.of(Exprs.predicate(Builtin.IS_TRUE, call.filter())));
  }

  private Measure measure(Slot.Aggregated call, Variable result) {
    return new Measure(
        result,
        call.function(),
        variables(call.args()),
        call.distinct(),
        call.filter().equals(Expr.TRUE) ? null : variable(operands(call).getLast()),
        Ordered.keys(call.order(), this::variable));
  }

  /// Makes a column of each value that is not one yet.
  private void append(List<Expr> values) {
    List<Expr> missing = values.stream().filter(value -> find(value) == null).distinct().toList();

    remember(missing, compute(missing, null));
  }

  /// First computes the values that the expression must see only once.
  private void computeShared(Expr expr) {
    if (find(expr) != null) {
      return;
    }
    if (block.slot(expr) instanceof Slot.Once once) {
      remember(List.of(expr), compute(List.of(once.value()), null));
    } else if (block.slot(expr) instanceof Slot.Subquery query) {
      query.operands().forEach(this::computeShared);
    }
    for (Expr arg : expr.args()) {
      computeShared(arg);
    }
  }

  private List<Variable> compute(List<Expr> values, @Nullable List<String> names) {
    values.forEach(this::computeShared);
    PlanBuilder rows = new PlanBuilder(node);
    List<Expr> exprs = new Evaluation(block, this::find, _ -> rows).values(values);
    List<Variable> columns = names == null ? rows.columns(exprs) : rows.columns(exprs, names);
    node = rows.build();
    return columns;
  }

  private void remember(List<? extends Expr> values, List<Variable> variables) {
    for (int i = 0; i < values.size(); i++) {
      computed.put(values.get(i), variables.get(i));
    }
  }

  private List<Variable> variables(List<Expr> values) {
    return values.stream().map(this::variable).toList();
  }

  Variable variable(Expr computed) {
    return Objects.requireNonNull(find(computed));
  }

  private @Nullable Variable find(Expr expr) {
    Variable input = grouped ? null : block.input(expr);
    return input != null || computed.isEmpty() ? input : computed.get(expr);
  }
}
