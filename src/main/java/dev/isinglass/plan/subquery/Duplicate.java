package dev.isinglass.plan.subquery;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.plan.logical.Calls;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Analytic;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Mark;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A second instance of a relation, with new columns in the place of all that it defines.
final class Duplicate {
  private final Workspace workspace;
  private final Map<Column, Column> columns = new HashMap<>();
  private final Relation relation;

  Duplicate(Relation original, Workspace workspace) {
    this.workspace = workspace;
    this.relation = Relations.rewrite(original, this::copy);
  }

  Relation relation() {
    return relation;
  }

  /// The expression over the copy's columns.
  Expr of(Expr expr) {
    return Relations.substitute(expr, columns);
  }

  List<Column> of(List<Column> originals) {
    return originals.stream().map(this::column).toList();
  }

  private Column column(Column original) {
    return columns.getOrDefault(original, original);
  }

  private int number(int original) {
    return column(workspace.column(original)).index();
  }

  /// Inputs are copied first and from left to right, so each column is renamed before it is read.
  private Relation copy(Relation node) {
    workspace.checkpoint();
    Properties.defines(node)
        .forEach(column -> columns.computeIfAbsent(column, workspace::newColumn));
    return switch (node) {
      case Read(var table, var positions, var outputs) -> new Read(table, positions, of(outputs));
      case Rows(var outputs, var rows) -> new Rows(of(outputs), rows);
      case Stored(var store, var sources, var outputs) -> new Stored(store, sources, of(outputs));
      case With _, Recursion _ ->
          throw new IllegalArgumentException("Stands only above what is copied");
      case Where _ -> node.mapExprs(this::of, this::of);
      case Compute(var input, var assignments) ->
          new Compute(
              input,
              assignments.stream()
                  .map(old -> new Assignment(column(old.column()), of(old.value())))
                  .toList());
      case Keep(var input, var outputs) -> new Keep(input, of(outputs));
      case Pair(var kind, var left, var right, var conditions, var mark) ->
          new Pair(
              kind,
              left,
              right,
              conditions.stream().map(this::of).toList(),
              mark == null ? null : new Mark(column(mark.column()), of(mark.test())));
      case Group(var input, var keys, var measures) ->
          new Group(
              input,
              of(keys),
              measures.stream()
                  .map(
                      old ->
                          new Measure(column(old.column()), Calls.remap(old.call(), this::number)))
                  .toList());
      case Order(var input, var keys, long offset, long fetch) ->
          new Order(input, Calls.remapKeys(keys, this::number), offset, fetch);
      case Over(var input, var partition, var order, var calls) ->
          new Over(
              input,
              Calls.remap(partition, this::number),
              Calls.remapKeys(order, this::number),
              calls.stream()
                  .map(
                      old ->
                          new Analytic(column(old.column()), Calls.remap(old.call(), this::number)))
                  .toList());
      case Concat(var branches, var sources, var outputs) ->
          new Concat(branches, sources.stream().map(this::of).toList(), of(outputs));
      case Flatten(var input, var lists, boolean ordinality, boolean outer, var produced) ->
          new Flatten(input, Calls.remap(lists, this::number), ordinality, outer, of(produced));
    };
  }
}
