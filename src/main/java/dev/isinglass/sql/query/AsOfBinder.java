package dev.isinglass.sql.query;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Environment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// Gives an `ASOF JOIN` its meaning.
///
/// ```sql
/// a ASOF JOIN b ON a.k = b.k AND a.t >= b.t
/// -- is
/// a, LATERAL (SELECT * FROM b WHERE a.k = b.k AND a.t >= b.t ORDER BY b.t DESC LIMIT 1)
/// ```
///
/// @param time the right side of the one inequality
/// @param latest whether its greatest value is the nearest
record AsOfBinder(Expr time, boolean latest) {

  /// The condition of `USING`, whose last column is the time.
  static Expr using(Expr equalities) {
    List<Expr> terms = new ArrayList<>(Exprs.conjuncts(equalities));
    if (!terms.isEmpty()) {
      List<Expr> sides = terms.removeLast().args();
      terms.add(Calls.of(Builtin.GREATER_OR_EQUAL, sides.get(0), sides.get(1)));
    }
    return Exprs.and(terms);
  }

  /// Finds the inequality between the two sides.
  ///
  /// @param condition over variables, with a column in place of each sub-query
  static AsOfBinder of(
      Environment environment,
      Syntax place,
      Expr condition,
      List<Variable> left,
      List<Variable> right) {
    BitSet leftColumns = References.numbers(left);
    BitSet rightColumns = References.numbers(right);
    List<AsOfBinder> found = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(condition)) {
      boolean greater =
          Exprs.isCall(term, Builtin.GREATER) || Exprs.isCall(term, Builtin.GREATER_OR_EQUAL);
      boolean less = Exprs.isCall(term, Builtin.LESS) || Exprs.isCall(term, Builtin.LESS_OR_EQUAL);
      boolean plain = !Exprs.contains(term, Expr.Column.class::isInstance);
      for (int side = 0; side < 2 && plain && (greater || less); side++) {
        Expr ofRight = term.args().get(side);
        if (Predicates.belongsTo(ofRight, rightColumns)
            && Predicates.belongsTo(term.args().get(1 - side), leftColumns)) {
          found.add(new AsOfBinder(ofRight, greater == (side == 1)));
        }
      }
    }
    if (found.size() != 1) {
      throw environment.invalid(
          place,
          "An ASOF JOIN needs exactly one <, <=, > or >= between its two sides, and this has "
              + found.size());
    }
    return found.getFirst();
  }

  /// The nearest of one left row's matches.
  LogicalNode nearestOf(LogicalNode matches) {
    PlanBuilder rows = new PlanBuilder(matches);
    OrderKey key = new OrderKey(rows.column(time, "asof"), latest, false);
    return new LogicalSort(rows.build(), List.of(key), 0, 1);
  }
}
