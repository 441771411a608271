package dev.isinglass.expr.logic;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Callee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// What the rewrites ask about a condition, and the few that they build.
public final class Predicates {
  public static final Expr UNKNOWN = new Expr.Literal(null, DataType.BOOLEAN);

  private Predicates() {}

  /// `left = right`, or `IS NOT DISTINCT FROM` if `nullsEqual`, between two sets of columns.
  public record Equality(Expr left, Expr right, boolean nullsEqual) {}

  /// The condition as an equality whose sides each read some of, and only, the given columns.
  public static Optional<Equality> equality(Expr condition, BitSet left, BitSet right) {
    boolean nullsEqual = Exprs.isCall(condition, Builtin.NOT_DISTINCT);
    if ((!nullsEqual && !Exprs.isCall(condition, Builtin.EQUAL)) || Exprs.isVolatile(condition)) {
      return Optional.empty();
    }
    for (List<Expr> sides : List.of(condition.args(), condition.args().reversed())) {
      if (belongsTo(sides.get(0), left) && belongsTo(sides.get(1), right)) {
        return Optional.of(new Equality(sides.get(0), sides.get(1), nullsEqual));
      }
    }
    return Optional.empty();
  }

  /// Whether the expression reads some of `columns` and nothing else.
  public static boolean belongsTo(Expr expr, BitSet columns) {
    return References.touches(expr, columns) && References.within(expr, columns);
  }

  /// Whether it may be evaluated on rows that it would not otherwise meet. An `IMPLIED` conjunct
  /// may, because it is never evaluated per row if it can fail.
  public static boolean isSafe(Expr expr) {
    return isImplied(expr) || (!Traits.canFail(expr) && !Exprs.isVolatile(expr));
  }

  public static boolean allSafe(List<Expr> exprs) {
    return exprs.stream().allMatch(Predicates::isSafe);
  }

  public static boolean isImplied(Expr condition) {
    return Exprs.isCall(condition, Builtin.IMPLIED);
  }

  /// The condition with each `IMPLIED(p)` in it written as `p`.
  public static Expr unwrapImplied(Expr condition) {
    return Exprs.rewrite(condition, part -> isImplied(part) ? part.args().getFirst() : part);
  }

  /// Whether values that are equal always give the same result. The two zeros are equal, yet
  /// `1 / x > 0` tells them apart, so a column that may hold a float must only be compared.
  public static boolean respectsEquality(Expr expr) {
    if (expr instanceof Variable column) {
      return !column.type().kind().isFloat() && !column.type().kind().isNested();
    }
    boolean compares =
        expr instanceof Expr.Call call && (isComparison(call) || isNullTest(call.function()));
    return expr.args().stream()
        .allMatch(arg -> (compares && arg instanceof Variable) || respectsEquality(arg));
  }

  /// The columns of which a single NULL keeps the condition from being true.
  public static BitSet nullRejected(Expr condition) {
    if (!(condition instanceof Expr.Call call)) {
      return nullPropagated(condition);
    }
    BitSet rejected = new BitSet();
    switch (call.function()) {
      case Builtin.AND, Builtin.IS_TRUE, Builtin.IMPLIED ->
          call.args().forEach(arg -> rejected.or(nullRejected(arg)));
      case Builtin.OR -> {
        rejected.or(nullRejected(call.args().getFirst()));
        call.args().stream().skip(1).forEach(arg -> rejected.and(nullRejected(arg)));
      }
      case Builtin.IS_NOT_NULL, Builtin.IS_FALSE ->
          rejected.or(nullPropagated(call.args().getFirst()));
      default -> rejected.or(nullPropagated(call));
    }
    return rejected;
  }

  /// The columns of which a single NULL makes the value NULL.
  public static BitSet nullPropagated(Expr value) {
    BitSet columns = new BitSet();
    if (value instanceof Variable column) {
      columns.set(column.number());
    }
    strictArguments(value).forEach(arg -> columns.or(nullPropagated(arg)));
    return columns;
  }

  /// Arguments that are known to make the call NULL when they are NULL.
  public static List<Expr> strictArguments(Expr value) {
    return value instanceof Expr.Call call ? call.function().strictArguments(call) : List.of();
  }

  /// In a row that meets the condition, one of `numbers`, which count from 1, is at most this.
  public static long greatestAllowed(Expr condition, List<? extends Expr> numbers) {
    return Exprs.conjuncts(condition).stream()
        .mapToLong(term -> greatestAllowedBy(term, numbers))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  public static Expr not(Expr condition) {
    return Exprs.predicate(Builtin.NOT, condition);
  }

  public static Expr isNull(Expr value) {
    return Exprs.predicate(Builtin.IS_NULL, value);
  }

  /// `left[i] IS NOT DISTINCT FROM right[i]` for each `i`.
  public static List<Expr> notDistinct(List<Variable> left, List<Variable> right) {
    return IntStream.range(0, left.size())
        .mapToObj(i -> Exprs.predicate(Builtin.NOT_DISTINCT, left.get(i), right.get(i)))
        .toList();
  }

  /// The value where the guard is true, and else NULL without evaluating it.
  public static Expr guarded(Expr guard, Expr value) {
    if (guard.equals(Expr.TRUE)) {
      return value;
    }
    List<Expr> args = List.of(guard, value, new Expr.Literal(null, value.type()));
    return new Expr.Call(Builtin.CASE, args, value.type());
  }

  private static boolean isComparison(Expr.Call call) {
    return call.function() instanceof Builtin operator
        && (operator.isComparison()
            || operator == Builtin.NOT_DISTINCT
            || operator == Builtin.IN
            || operator == Builtin.BETWEEN);
  }

  private static boolean isNullTest(Callee function) {
    return function == Builtin.IS_NULL || function == Builtin.IS_NOT_NULL;
  }

  private static long greatestAllowedBy(Expr condition, List<? extends Expr> numbers) {
    if (!(condition instanceof Expr.Call call) || call.args().size() < 2) {
      return Long.MAX_VALUE;
    }
    boolean numberFirst = numbers.contains(call.args().getFirst());
    List<Expr> args = numberFirst ? call.args() : call.args().reversed();
    if (!numbers.contains(args.getFirst())
        || (!numberFirst && args.size() > 2)
        || !args.stream().skip(1).allMatch(arg -> arg instanceof Expr.Literal(Long _, _))) {
      return Long.MAX_VALUE;
    }
    long greatest =
        args.stream()
            .skip(1)
            .mapToLong(arg -> arg instanceof Expr.Literal(Long value, _) ? value : 0)
            .max()
            .orElseThrow();
    return switch (call.function()) {
      case Builtin.EQUAL, Builtin.IN, Builtin.BETWEEN -> greatest;
      case Builtin.LESS_OR_EQUAL -> numberFirst ? greatest : Long.MAX_VALUE;
      case Builtin.GREATER_OR_EQUAL -> numberFirst ? Long.MAX_VALUE : greatest;
      case Builtin.LESS -> numberFirst ? Math.max(greatest, 1) - 1 : Long.MAX_VALUE;
      case Builtin.GREATER -> numberFirst ? Long.MAX_VALUE : Math.max(greatest, 1) - 1;
      default -> Long.MAX_VALUE;
    };
  }
}
