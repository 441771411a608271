package dev.isinglass.sql.algebra.tools;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Callee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.sql.algebra.Plans;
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
    return Plans.touches(expr, columns) && Plans.within(expr, columns);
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
    return switch (call.function()) {
      case Builtin.EQUAL,
          Builtin.NOT_EQUAL,
          Builtin.LESS,
          Builtin.LESS_OR_EQUAL,
          Builtin.GREATER,
          Builtin.GREATER_OR_EQUAL,
          Builtin.NOT_DISTINCT,
          Builtin.IN,
          Builtin.BETWEEN ->
          true;
      default -> false;
    };
  }

  private static boolean isNullTest(Callee function) {
    return function == Builtin.IS_NULL || function == Builtin.IS_NOT_NULL;
  }
}
