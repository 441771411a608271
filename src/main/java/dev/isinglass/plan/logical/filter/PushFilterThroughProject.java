package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.expr.logic.Simplification;
import dev.isinglass.sql.algebra.LogicalProject;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/// Writes an alias out in the conditions that read it, unless it is volatile.
///
/// ```sql
/// SELECT * FROM (SELECT x * 2 AS y FROM t) WHERE y > 3
/// -- becomes
/// SELECT x * 2 AS y FROM t WHERE x * 2 > 3
/// ```
final class PushFilterThroughProject extends FilterRule<LogicalProject> {
  /// A chain of aliases that each use the one before twice would double a condition at each step.
  private static final int MAX_INLINED_NODES = 2_000;

  PushFilterThroughProject(Stage stage) {
    super(LogicalProject.class, stage);
  }

  @Override
  Stage.Split split(List<Expr> conditions, LogicalProject project) {
    Map<Variable, Expr> values = project.values();
    BitSet volatiles = new BitSet();
    values.forEach((column, value) -> volatiles.set(column.number(), Exprs.isVolatile(value)));
    List<Expr> down = new ArrayList<>();
    List<Expr> stay = new ArrayList<>();
    for (Expr condition : conditions) {
      Expr inlined = References.substitute(condition, values);
      boolean same = inlined.equals(condition);
      boolean movable =
          same
              || (!References.touches(condition, volatiles)
                  && size(inlined) <= size(condition) + MAX_INLINED_NODES);
      if (!movable || !(stay.isEmpty() || Predicates.isSafe(inlined))) {
        stay.add(condition);
      } else if (same) {
        down.add(condition);
      } else {
        down.addAll(
            Exprs.conjuncts(Simplification.condition(project.workspace().folder().fold(inlined))));
      }
    }
    return new Stage.Split(down, stay);
  }

  private static int size(Expr expr) {
    int size = 1;
    for (Expr arg : expr.args()) {
      size += size(arg);
      if (size > 8 * MAX_INLINED_NODES) {
        break;
      }
    }
    return size;
  }
}
