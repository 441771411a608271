package dev.isinglass.plan.lower;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.plan.physical.Ordering;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.Shortlist;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.Window;
import dev.isinglass.plan.physical.WindowCall;
import dev.isinglass.plan.physical.WindowCall.Function;
import java.util.List;
import java.util.Set;

/// Puts a [Shortlist] below the sort of a window of which a filter wants only the first ranks:
///
/// ```sql
/// SELECT * FROM obs QUALIFY row_number() OVER (PARTITION BY platform ORDER BY time DESC) <= 3
/// ```
///
/// A row that stays on the list keeps all rows of the first ranks ahead of it, so it passes the
/// filter only if it did before, and with the same rank.
final class Shortlisting {
  private static final int MOST_RANKS = 1000;
  private static final Set<Function> RANKS =
      Set.of(Function.ROW_NUMBER, Function.RANK, Function.DENSE_RANK);

  private Shortlisting() {}

  /// The input of a filter, with a shortlist if one can be had.
  static PlanNode below(Expr predicate, PlanNode input) {
    // Which other rows reach the filter depends on the threads, and an error must not.
    if (Traits.canFail(predicate) || Exprs.isVolatile(predicate)) {
      return input;
    }
    if (input instanceof Project project
        && project.exprs().stream().allMatch(Expr.Column.class::isInstance)) {

      return project.withInput(below(Exprs.inline(predicate, project.exprs()), project.input()));
    }
    if (!(input instanceof Window window
        && window.input() instanceof Sort sort
        && sort.fetch() == Sort.ALL
        && sort.keys().equals(Ordering.forWindow(window.partition(), window.order()))
        && window.calls().stream().allMatch(Shortlisting::isRank))) {
      return input;
    }
    int width = sort.schema().size();
    SortKey key = window.order().isEmpty() ? null : window.order().getFirst();
    for (int call = 0; call < window.calls().size(); call++) {
      Function function = ((WindowCall.Positional) window.calls().get(call)).function();
      long count =
          Predicates.greatestAllowed(
              predicate, List.of(new Expr.Column(width + call, DataType.BIGINT)));
      if (count > 0 && count <= MOST_RANKS && (key != null || function == Function.ROW_NUMBER)) {
        boolean dense = function == Function.DENSE_RANK;
        return window.withInput(
            sort.withInput(
                new Shortlist(sort.input(), window.partition(), key, (int) count, dense)));
      }
    }
    return input;
  }

  private static boolean isRank(WindowCall call) {
    return call instanceof WindowCall.Positional positional
        && RANKS.contains(positional.function());
  }
}
