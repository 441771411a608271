package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Where;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Builds and walks logical plans.
public final class Relations {
  private Relations() {}

  public static Relation where(Relation input, List<Expr> conditions) {
    if (conditions.isEmpty()) {
      return input;
    }
    return input instanceof Where(var below, var earlier)
        ? new Where(below, concat(earlier, conditions))
        : new Where(input, List.copyOf(conditions));
  }

  public static Relation compute(Relation input, List<Assignment> assignments) {
    return assignments.isEmpty() ? input : new Compute(input, List.copyOf(assignments));
  }

  /// Applies `rule` to every node, inputs first.
  public static Relation rewrite(Relation relation, UnaryOperator<Relation> rule) {
    return rule.apply(relation.mapInputs(input -> rewrite(input, rule)));
  }

  /// Whether `test` holds for the node or any below it.
  public static boolean contains(Relation relation, Predicate<Relation> test) {
    return test.test(relation) || relation.inputs().stream().anyMatch(in -> contains(in, test));
  }

  public static BitSet numbers(List<Column> columns) {
    BitSet numbers = new BitSet();
    columns.forEach(column -> numbers.set(column.index()));
    return numbers;
  }

  public static List<Integer> indexes(List<Column> columns) {
    return columns.stream().map(Column::index).toList();
  }

  /// The numbers of the node's outputs.
  public static BitSet gives(Relation relation) {
    return numbers(relation.outputs());
  }

  public static BitSet reads(List<Expr> exprs) {
    BitSet read = new BitSet();
    exprs.forEach(expr -> read.or(Exprs.columns(expr)));
    return read;
  }

  /// Whether the expression reads nothing but `columns`.
  public static boolean within(Expr expr, BitSet columns) {
    return !Exprs.contains(expr, part -> part instanceof Column c && !columns.get(c.index()));
  }

  /// Whether the expression reads any of `columns`.
  public static boolean touches(Expr expr, BitSet columns) {
    return Exprs.contains(expr, part -> part instanceof Column c && columns.get(c.index()));
  }

  /// Puts values in the place of the columns that have one.
  public static Expr substitute(Expr expr, Map<Column, ? extends Expr> values) {
    return Exprs.rewrite(
        expr,
        part -> {
          Expr value = part instanceof Column ? values.get(part) : null;
          return value == null ? part : value;
        });
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return Collections.unmodifiableList(both);
  }
}
