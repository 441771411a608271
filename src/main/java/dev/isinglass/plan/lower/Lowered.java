package dev.isinglass.plan.lower;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.Share;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// A physical node, and the variable at each of its positions.
record Lowered(PlanNode node, List<Variable> layout) {

  Positions positions() {
    return new Positions(layout);
  }

  Lowered with(PlanNode other) {
    return new Lowered(other, layout);
  }

  /// Computes `values`, with as few projections as it can without computing anything twice.
  PlanNode project(List<? extends Expr> values, List<String> names) {
    if (node instanceof Share(var store, var definition, var body)) {
      return new Share(store, definition, with(body).project(values, names));
    }

    List<Expr> exprs = values.stream().map(positions()::bind).toList();
    PlanNode input = node;
    if (node instanceof Project below
        && (onlySelects(below.exprs())
            || (onlySelects(exprs) && Set.copyOf(exprs).size() == exprs.size()))) {
      exprs = exprs.stream().map(expr -> Exprs.inline(expr, below.exprs())).toList();
      input = below.input();
    }
    List<Expr> result = exprs;
    boolean unchanged =
        input.schema().names().equals(names)
            && IntStream.range(0, result.size())
                .allMatch(i -> result.get(i) instanceof Column c && c.index() == i);
    return unchanged ? input : new Project(input, result, names);
  }

  private static boolean onlySelects(List<Expr> exprs) {
    return exprs.stream().allMatch(Column.class::isInstance);
  }
}
