package dev.isinglass.plan.lower;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.hooks.HookRewriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// Turns a list of conditions into what is evaluated for each row, and what a scan prunes by.
final class Filters {
  private Filters() {}

  /// Safe conditions come first, the cheap ones ahead. The others follow in their own order, unless
  /// a costly safe one stood behind them anyway: none meets a row that it would not have met.
  static List<Expr> perRow(List<Expr> conditions) {
    List<Expr> safe = new ArrayList<>();
    List<Expr> ordered = new ArrayList<>();
    for (Expr condition : conditions) {
      if (!HookRewriter.isWorthEvaluating(condition)) {
        continue;
      }
      Expr plain = Exprs.rewrite(condition, Filters::withoutImplied);
      boolean early =
          Predicates.isSafe(plain) && (ordered.isEmpty() || Traits.cost(plain) < Traits.COSTLY);
      List<Expr> list = early ? safe : ordered;
      if (!list.contains(plain) || Exprs.isVolatile(plain)) {
        list.add(plain);
      }
    }
    safe.sort(Comparator.comparingInt(Traits::cost));
    return Exprs.concat(safe, ordered);
  }

  static Expr pruneBy(List<Expr> conditions) {
    return Exprs.and(
        conditions.stream()
            .flatMap(condition -> Exprs.conjuncts(Predicates.unwrapImplied(condition)).stream())
            .filter(condition -> !Exprs.isVolatile(condition))
            .distinct()
            .toList());
  }

  private static Expr withoutImplied(Expr part) {
    if (!Predicates.isImplied(part)) {
      return part;
    }
    return HookRewriter.isWorthEvaluating(part) ? part.args().getFirst() : Expr.TRUE;
  }
}
