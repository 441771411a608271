package dev.isinglass.expr.logic;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/// Conditions that follow from others, and that can go where those cannot. All are safe.
public final class Consequences {
  private Consequences() {}

  /// From `a = b AND a > 5`, `b > 5`.
  ///
  /// @param equalities conditions, of which those that equate two columns are used
  public static List<Expr> acrossEqualities(List<Expr> conditions, List<Expr> equalities) {
    EqualValues equal = new EqualValues();
    for (Expr condition : equalities) {
      if (Exprs.isCall(condition, Builtin.EQUAL)
          && condition.args().stream().allMatch(Variable.class::isInstance)) {
        equal.equate(condition.args().get(0), condition.args().get(1));
      }
    }
    List<Expr> derived = new ArrayList<>();
    for (List<Expr> members : equal.classes()) {
      for (Expr member : members) {
        BitSet column = References.reads(member);
        for (Expr condition : conditions) {
          if (Predicates.belongsTo(condition, column)
              && Predicates.isSafe(condition)
              && Predicates.respectsEquality(condition)) {
            members.forEach(
                other ->
                    derived.add(
                        References.substitute(condition, Map.of((Variable) member, other))));
          }
        }
      }
    }
    return derived;
  }

  /// From `(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)`, for the columns of `a`:
  /// `a.x = 1 OR a.x = 3`.
  public static List<Expr> ofDisjunctions(List<Expr> conditions, BitSet columns) {
    return conditions.stream()
        .filter(
            condition ->
                Exprs.isCall(condition, Builtin.OR) && References.touches(condition, columns))
        .flatMap(condition -> within(condition, columns).stream())
        .toList();
  }

  /// What a condition says about these columns alone.
  public static List<Expr> within(Expr condition, BitSet columns) {
    return Exprs.conjuncts(Simplification.condition(weaken(condition, columns)));
  }

  private static Expr weaken(Expr condition, BitSet columns) {
    if (Exprs.isCall(condition, Builtin.AND) || Exprs.isCall(condition, Builtin.OR)) {
      return condition.withArgs(
          condition.args().stream().map(arg -> weaken(arg, columns)).toList());
    }
    if (Predicates.isImplied(condition)) {
      return weaken(condition.args().getFirst(), columns);
    }
    Expr plain = Predicates.unwrapImplied(condition);
    return References.within(plain, columns) && Predicates.isSafe(plain) ? plain : Expr.TRUE;
  }
}
