package dev.isinglass.sql.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.PlanBuilder;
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
final class AsOfBinder {
  private AsOfBinder() {}

  /// The nearest of one left row's matches, by the one inequality between the two sides.
  static LogicalNode nearest(LogicalNode matches, Expr condition, BitSet left, BitSet right) {
    PlanBuilder rows = new PlanBuilder(matches);
    List<OrderKey> found = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(condition)) {
      boolean greater =
          Exprs.isCall(term, Builtin.GREATER) || Exprs.isCall(term, Builtin.GREATER_OR_EQUAL);
      boolean less = Exprs.isCall(term, Builtin.LESS) || Exprs.isCall(term, Builtin.LESS_OR_EQUAL);
      boolean hasSubQuery = Exprs.contains(term, Expr.Column.class::isInstance);
      for (int side = 0; side < 2 && !hasSubQuery && (greater || less); side++) {
        Expr time = term.args().get(side);
        if (Predicates.belongsTo(time, right)
            && Predicates.belongsTo(term.args().get(1 - side), left)) {
          found.add(new OrderKey(rows.column(time, "asof"), greater == (side == 1), false));
        }
      }
    }
    if (found.size() != 1) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "An ASOF JOIN needs exactly one <, <=, > or >= between its two sides, and this has "
              + found.size());
    }
    return new LogicalSort(rows.build(), found, 0, 1);
  }
}
