package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Builds, takes apart and rewrites expressions.
public final class Exprs {
  private Exprs() {}

  /// A call that returns BOOLEAN.
  public static Expr predicate(Callee function, Expr... args) {
    return new Expr.Call(function, List.of(args), DataType.BOOLEAN);
  }

  public static Expr cast(Expr value, DataType type) {
    return value.type().equals(type) ? value : new Expr.Call(Builtin.CAST, List.of(value), type);
  }

  public static Expr and(List<Expr> terms) {
    return connect(Builtin.AND, terms, Expr.TRUE);
  }

  public static Expr or(List<Expr> terms) {
    return connect(Builtin.OR, terms, Expr.FALSE);
  }

  /// The terms of nested ANDs, in order; none for TRUE.
  public static List<Expr> conjuncts(Expr predicate) {
    return terms(Builtin.AND, List.of(predicate), Expr.TRUE);
  }

  /// The terms of nested ORs, in order; none for FALSE.
  public static List<Expr> disjuncts(Expr predicate) {
    return terms(Builtin.OR, List.of(predicate), Expr.FALSE);
  }

  public static boolean isCall(Expr expr, Callee function) {
    return expr instanceof Expr.Call call && call.function().equals(function);
  }

  public static boolean isPluginCall(Expr expr) {
    return expr instanceof Expr.Call call && call.function() instanceof PluginFunction;
  }

  /// The columns of an input of these types, in order.
  public static List<Expr> columnsOf(List<DataType> types) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(i -> new Expr.Column(i, types.get(i)))
        .toList();
  }

  public static Expr.Literal text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }

  /// An INTEGER if the value fits one, else a BIGINT.
  public static Expr.Literal number(long value) {
    return new Expr.Literal(value, value == (int) value ? DataType.INTEGER : DataType.BIGINT);
  }

  /// Whether `test` holds for the expression or anything inside it.
  public static boolean contains(Expr expr, Predicate<Expr> test) {
    if (test.test(expr)) {
      return true;
    }
    for (Expr arg : expr.args()) {
      if (contains(arg, test)) {
        return true;
      }
    }
    return false;
  }

  /// Whether two evaluations on one row may differ, so that it must be neither copied nor moved.
  public static boolean isVolatile(Expr expr) {
    return contains(expr, part -> part instanceof Expr.Call call && call.function().isVolatile());
  }

  /// Whether it reads a column or a variable.
  public static boolean readsRow(Expr expr) {
    return contains(expr, part -> part instanceof Expr.Column || part instanceof Expr.Variable);
  }

  /// The arguments that every row of the call evaluates, and whose errors it passes on. Only these
  /// may be computed ahead of the call.
  public static List<Expr> unguardedArguments(Expr expr) {
    if (!(expr instanceof Expr.Call call)) {
      return List.of();
    }
    return switch (call.function()) {
      case Builtin.TRY -> List.of();
      case Builtin.CASE, Builtin.COALESCE, Builtin.AND, Builtin.OR -> call.args().subList(0, 1);
      default -> call.args();
    };
  }

  /// The input columns that the expression reads.
  public static BitSet columns(Expr expr) {
    BitSet columns = new BitSet();
    if (expr instanceof Expr.Column column) {
      columns.set(column.index());
    }
    expr.args().forEach(arg -> columns.or(columns(arg)));
    return columns;
  }

  /// Applies `rule` to every node, arguments first.
  public static Expr rewrite(Expr expr, UnaryOperator<Expr> rule) {
    if (expr.args().isEmpty()) {
      return rule.apply(expr);
    }
    List<Expr> args = new ArrayList<>(expr.args());
    args.replaceAll(arg -> rewrite(arg, rule));
    return rule.apply(expr.withArgs(args));
  }

  public static Expr replaceColumns(Expr expr, Function<Expr.Column, Expr> value) {
    return rewrite(expr, part -> part instanceof Expr.Column column ? value.apply(column) : part);
  }

  /// Puts in each column's place the value at its position.
  public static Expr inline(Expr expr, List<? extends Expr> values) {
    return replaceColumns(expr, column -> values.get(column.index()));
  }

  public static Expr remap(Expr expr, IntUnaryOperator newIndex) {
    return replaceColumns(
        expr, column -> new Expr.Column(newIndex.applyAsInt(column.index()), column.type()));
  }

  public static <T extends Expr> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return Collections.unmodifiableList(both);
  }

  private static Expr connect(Builtin connective, List<Expr> terms, Expr neutral) {
    List<Expr> flat = terms(connective, terms, neutral);
    return switch (flat.size()) {
      case 0 -> neutral;
      case 1 -> flat.getFirst();
      default -> new Expr.Call(connective, flat, DataType.BOOLEAN);
    };
  }

  private static List<Expr> terms(Builtin connective, List<Expr> exprs, Expr neutral) {
    List<Expr> flat = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      if (isCall(expr, connective)) {
        flat.addAll(terms(connective, expr.args(), neutral));
      } else if (!expr.equals(neutral)) {
        flat.add(expr);
      }
    }
    return Collections.unmodifiableList(flat);
  }
}
