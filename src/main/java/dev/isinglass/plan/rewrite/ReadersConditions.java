package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.physical.Store;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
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
  static List<Expr> of(Relation plan, Store store) {
    List<Expr> alternatives = new ArrayList<>();
    collect(plan, store, List.of(), alternatives);
    Expr any = Exprs.or(alternatives);
    List<Expr> conditions = new ArrayList<>();
    for (int number : Exprs.columns(any).stream().toArray()) {
      BitSet column = new BitSet();
      column.set(number);
      conditions.addAll(Consequences.within(any, column));
    }
    return conditions;
  }

  private static void collect(Relation node, Store store, List<Expr> above, List<Expr> found) {
    if (node instanceof Stored stored && stored.store().equals(store)) {
      Map<Column, Column> sources = new HashMap<>();
      stored.outputs().forEach(output -> sources.put(output, stored.sources().get(sources.size())));
      found.add(Relations.substitute(Exprs.and(above), sources));
    }
    List<Expr> conditions = node instanceof Where where ? where.conditions() : List.of();
    node.inputs().forEach(input -> collect(input, store, conditions, found));
  }
}
