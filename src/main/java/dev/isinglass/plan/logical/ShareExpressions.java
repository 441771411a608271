package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptRuleCall;

/// Computes once what a projection holds several times.
///
/// ```sql
/// SELECT price * (1 - discount), price * (1 - discount) * (1 + tax)
/// -- becomes
/// SELECT net, net * (1 + tax) FROM (SELECT price * (1 - discount) AS net, tax …)
/// ```
///
/// Only what every row evaluates counts, so nothing leaves the CASE or TRY that guards it.
public final class ShareExpressions extends PlannerRule {
  /// Each level is one more projection, so a deep chain is left as it is.
  private static final int MAX_LEVELS = 4;

  public ShareExpressions() {
    super(node(LogicalProject.class, project -> !repeated(project).isEmpty()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    call.transformTo(share(call.rel(0), MAX_LEVELS));
  }

  private static LogicalNode share(LogicalProject project, int levels) {
    Map<Expr, Variable> shared = new HashMap<>();
    List<Assignment> first = new ArrayList<>();
    for (Expr value : levels == 0 ? Set.<Expr>of() : repeated(project)) {
      first.add(new Assignment(project.workspace().newVariable("shared", value.type()), value));
      shared.put(value, first.getLast().column());
    }
    if (first.isEmpty()) {
      return settle(project);
    }
    LogicalNode below = share(new LogicalProject(project.input(), first), levels - 1);
    return settle(
        new LogicalProject(below, project.assignments())
            .mapExprs(UnaryOperator.identity(), value -> replace(value, shared)));
  }

  private static Set<Expr> repeated(LogicalProject project) {
    Set<Expr> repeated = new LinkedHashSet<>();
    find(project.exprs(), new HashSet<>(), repeated);
    return repeated;
  }

  private static void find(List<Expr> values, Set<Expr> seen, Set<Expr> repeated) {
    for (Expr value : values) {
      if (!value.args().isEmpty() && !seen.add(value) && !Exprs.isVolatile(value)) {
        repeated.add(value);
      } else {
        find(Exprs.unguardedArguments(value), seen, repeated);
      }
    }
  }

  private static Expr replace(Expr value, Map<Expr, Variable> shared) {
    Variable column = shared.get(value);
    return column != null
        ? column
        : value.withArgs(value.args().stream().map(arg -> replace(arg, shared)).toList());
  }
}
