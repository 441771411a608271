package dev.isinglass.expr.logic;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;

/// Tells which [Variable]s an expression reads, and puts others in their place.
public final class References {
  private References() {}

  public static BitSet numbers(List<Variable> columns) {
    BitSet numbers = new BitSet();
    columns.forEach(column -> numbers.set(column.number()));
    return numbers;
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
        part ->
            part instanceof Variable ? Objects.requireNonNullElse(values.get(part), part) : part);
  }

  /// The expression over a row that has each variable at the given position.
  public static Expr toColumns(Expr expr, ToIntFunction<Variable> position) {
    return Exprs.rewrite(
        expr,
        part ->
            part instanceof Variable read
                ? new Expr.Column(position.applyAsInt(read), read.type())
                : part);
  }

  /// From each of `from` to the one of `to` at the same position.
  public static Map<Variable, Variable> pairUp(List<Variable> from, List<Variable> to) {
    Map<Variable, Variable> pairs = new HashMap<>();
    for (int i = 0; i < from.size(); i++) {
      pairs.put(from.get(i), to.get(i));
    }
    return pairs;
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
