package dev.isinglass.plan.logical.join;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.hooks.pair.PairCondition;
import java.util.BitSet;
import java.util.List;

/// What join order needs to know of conditions that an index of bounds can serve.
final class Bands {
  private Bands() {}

  /// Whether the condition reads both `side` and other columns, and has bounds between them.
  static boolean hasBounds(Expr condition, BitSet side) {
    Expr numbered = References.toColumns(Predicates.unwrapImplied(condition), Variable::number);
    return PairCondition.hasBounds(numbered, side);
  }

  /// Whether the conditions hold each row's partners in from two ends, as a distance, a window or a
  /// polygon does. `a.t < b.t` alone has bounds too, but leaves half of all pairs.
  static boolean confine(List<Expr> conditions, BitSet side) {
    int ends = 0;
    for (Expr condition : conditions) {
      if (!Predicates.isImplied(condition) && hasBounds(condition, side)) {
        ends += ends(condition, side);
      }
    }
    return ends >= 2;
  }

  private static int ends(Expr condition, BitSet side) {
    if (!(condition instanceof Expr.Call call)) {
      return 0;
    }
    List<Expr> args = call.args();
    return switch (call.function()) {
      case Builtin.LESS, Builtin.LESS_OR_EQUAL -> endsOfOrder(args.get(0), side);
      case Builtin.GREATER, Builtin.GREATER_OR_EQUAL -> endsOfOrder(args.get(1), side);
      case Builtin.OR ->
          args.stream().allMatch(branch -> confine(Exprs.conjuncts(branch), side)) ? 2 : 0;
      case Builtin.EQUAL, Builtin.BETWEEN, Builtin.IN -> 2;
      default -> Exprs.isPluginCall(call) ? 2 : 0;
    };
  }

  /// A plain difference that is limited is limited at one end; anything else is taken for a
  /// distance.
  private static int endsOfOrder(Expr lesser, BitSet side) {
    boolean mixes = References.touches(lesser, side) && !References.within(lesser, side);
    return mixes && !Exprs.isCall(lesser, Builtin.SUBTRACT) ? 2 : 1;
  }
}
