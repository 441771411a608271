package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Walks logical plans, and tells which variables they and their expressions use.
public final class Plans {
  private Plans() {}

  /// Applies `rewrite` to every node, inputs first.
  public static LogicalNode rewrite(LogicalNode plan, UnaryOperator<LogicalNode> rewrite) {
    return rewrite.apply(plan.mapInputs(input -> rewrite(input, rewrite)));
  }

  /// Whether `test` holds for the node or any below it.
  public static boolean contains(LogicalNode plan, Predicate<LogicalNode> test) {
    if (test.test(plan)) {
      return true;
    }
    for (LogicalNode input : plan.inputs()) {
      if (contains(input, test)) {
        return true;
      }
    }
    return false;
  }

  public static BitSet numbers(List<Variable> columns) {
    BitSet numbers = new BitSet();
    columns.forEach(column -> numbers.set(column.number()));
    return numbers;
  }

  /// The numbers of the node's outputs.
  public static BitSet gives(LogicalNode node) {
    return numbers(node.outputs());
  }

  /// The numbers of the variables in the expressions.
  public static BitSet reads(List<? extends Expr> exprs) {
    BitSet read = new BitSet();
    addReads(exprs, read);
    return read;
  }

  public static BitSet reads(Expr expr) {
    return reads(List.of(expr));
  }

  /// Whether the expression reads nothing but `columns`.
  public static boolean within(Expr expr, BitSet columns) {
    return !Exprs.contains(
        expr, part -> part instanceof Variable read && !columns.get(read.number()));
  }

  /// Whether the expression reads any of `columns`.
  public static boolean touches(Expr expr, BitSet columns) {
    return Exprs.contains(
        expr, part -> part instanceof Variable read && columns.get(read.number()));
  }

  /// Puts values in the place of the variables that have one.
  public static Expr substitute(Expr expr, Map<Variable, ? extends Expr> values) {
    return Exprs.rewrite(
        expr,
        part -> {
          Expr value = part instanceof Variable ? values.get(part) : null;
          return value == null ? part : value;
        });
  }

  /// From each of `from` to the one of `to` at the same position.
  public static Map<Variable, Variable> pairUp(List<Variable> from, List<Variable> to) {
    Map<Variable, Variable> pairs = new HashMap<>();
    for (int i = 0; i < from.size(); i++) {
      pairs.put(from.get(i), to.get(i));
    }
    return pairs;
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return Collections.unmodifiableList(both);
  }

  private static void addReads(List<? extends Expr> exprs, BitSet read) {
    for (Expr expr : exprs) {
      if (expr instanceof Variable variable) {
        read.set(variable.number());
      }
      addReads(expr.args(), read);
    }
  }
}
