package dev.isinglass.plan.lower;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// A join's conditions, split into the keys of a hash join and the rest.
record JoinKeys(List<Predicates.Equality> keys, List<Expr> rest) {
  /// A key is computed for every row of its side, so an equality that can fail becomes one only
  /// where there is no other, and only behind the conditions that were written before it.
  ///
  /// @param written a join's conditions
  static JoinKeys of(List<Expr> written, BitSet left, BitSet right) {
    List<Predicates.Equality> keys = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr condition : Filters.perRow(written)) {
      Optional<Predicates.Equality> key = Predicates.equality(condition, left, right);
      if (key.isPresent() && !Predicates.isSafe(condition)) {
        List<Expr> guards = new ArrayList<>(rest);
        if (written.contains(condition)) {
          List<Expr> before = Filters.perRow(written.subList(0, written.indexOf(condition)));
          guards.removeIf(guard -> readsBoth(guard, left, right) && !before.contains(guard));
        }
        key = keys.isEmpty() ? guarded(key.get(), guards, left, right) : Optional.empty();
      }
      key.ifPresentOrElse(keys::add, () -> rest.add(condition));
    }
    return new JoinKeys(keys, rest);
  }

  /// Whether the first key can fail; no other can.
  boolean canFail() {
    return !keys.isEmpty()
        && (Traits.canFail(keys.getFirst().left()) || Traits.canFail(keys.getFirst().right()));
  }

  private static boolean readsBoth(Expr condition, BitSet left, BitSet right) {
    return References.touches(condition, left) && References.touches(condition, right);
  }

  private static Optional<Predicates.Equality> guarded(
      Predicates.Equality key, List<Expr> earlier, BitSet left, BitSet right) {
    List<Expr> onLeft = new ArrayList<>();
    List<Expr> onRight = new ArrayList<>();
    for (Expr guard : earlier) {
      if (Exprs.isVolatile(guard) || readsBoth(guard, left, right)) {
        return Optional.empty();
      }
      (References.touches(guard, right) ? onRight : onLeft).add(guard);
    }
    return Optional.of(
        new Predicates.Equality(
            Predicates.guarded(Exprs.and(onLeft), key.left()),
            Predicates.guarded(Exprs.and(onRight), key.right()),
            key.nullsEqual()));
  }
}
