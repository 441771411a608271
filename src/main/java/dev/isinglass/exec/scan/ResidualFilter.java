package dev.isinglass.exec.scan;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.BitSet;
import java.util.List;

/// Tells which conjuncts of a scan's filter the statistics of a row group leave to be evaluated.
final class ResidualFilter {
  private final List<Expr> conjuncts;

  /// For each conjunct, its position among the pruner's; -1 if the pruner does not check it.
  private final int[] checkedAs;

  ResidualFilter(Expr filter, List<Expr> checked) {
    this.conjuncts = Exprs.conjuncts(filter);
    this.checkedAs = conjuncts.stream().mapToInt(checked::indexOf).toArray();
  }

  /// @param undecided the pruner's conjuncts that are not true for the whole row group
  BitSet remaining(BitSet undecided) {
    BitSet remaining = new BitSet();
    for (int index = 0; index < checkedAs.length; index++) {
      remaining.set(index, checkedAs[index] < 0 || undecided.get(checkedAs[index]));
    }
    return remaining;
  }

  BitSet all() {
    BitSet all = new BitSet();
    all.set(0, checkedAs.length);
    return all;
  }

  /// The AND of some conjuncts, in the filter's order.
  Expr predicate(BitSet chosen) {
    return Exprs.and(chosen.stream().mapToObj(conjuncts::get).toList());
  }
}
