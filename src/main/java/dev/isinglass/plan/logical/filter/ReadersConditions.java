package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalStore;
import dev.isinglass.sql.algebra.LogicalStoreScan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/// Finds what all readers of shared rows ask of them, so that sharing costs no pruning.
///
/// ```sql
/// WITH daily AS (SELECT day, avg(x) FROM t GROUP BY day)
/// SELECT * FROM daily a, daily b WHERE a.day = 1 AND b.day = 2
/// -- lets the WITH query keep only
/// day = 1 OR day = 2
/// ```
final class ReadersConditions {
  private ReadersConditions() {}

  /// Safe conditions over the store's definition. Each reads one column, and so can pass a grouping
  /// by that column.
  ///
  /// @param plan with its conditions pushed down
  static List<Expr> of(LogicalNode plan, LogicalStore store) {
    List<Expr> alternatives = new ArrayList<>();
    collect(plan, store, List.of(), alternatives);
    Expr any = Exprs.or(alternatives);
    List<Expr> conditions = new ArrayList<>();
    for (int number : References.reads(any).stream().toArray()) {
      BitSet column = new BitSet();
      column.set(number);
      conditions.addAll(Consequences.within(any, column));
    }
    return conditions;
  }

  private static void collect(
      LogicalNode node, LogicalStore store, List<Expr> above, List<Expr> found) {
    if (node instanceof LogicalStoreScan stored && stored.store().equals(store)) {
      Map<Variable, Variable> sources = References.pairUp(stored.outputs(), stored.sources());
      found.add(References.substitute(Exprs.and(above), sources));
    }
    List<Expr> conditions = node instanceof LogicalFilter filter ? filter.conditions() : List.of();
    node.inputs().forEach(input -> collect(input, store, conditions, found));
  }
}
