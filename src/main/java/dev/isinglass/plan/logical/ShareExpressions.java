package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.Workspace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
    super(node(LogicalProject.class));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalProject project = call.rel(0);
    LogicalNode shared = share(project, MAX_LEVELS, project.workspace());
    if (!shared.equals(project)) {
      call.transformTo(shared);
    }
  }

  private static LogicalNode share(LogicalProject project, int levels, Workspace workspace) {
    Set<Expr> seen = new HashSet<>();
    Map<Expr, Variable> shared = new LinkedHashMap<>();
    project.exprs().forEach(value -> find(value, seen, shared, workspace));
    if (shared.isEmpty() || levels == 0) {
      return settle(project);
    }
    List<Assignment> first = new ArrayList<>();
    shared.forEach((value, column) -> first.add(new Assignment(column, value)));
    LogicalNode below = share(new LogicalProject(project.input(), first), levels - 1, workspace);
    return settle(
        new LogicalProject(below, project.assignments())
            .mapExprs(UnaryOperator.identity(), value -> replace(value, shared)));
  }

  private static void find(
      Expr value, Set<Expr> seen, Map<Expr, Variable> shared, Workspace workspace) {
    if (value.args().isEmpty()) {
      return;
    }
    if (!seen.add(value) && !Exprs.isVolatile(value)) {
      shared.computeIfAbsent(value, _ -> workspace.newVariable("shared", value.type()));
      return;
    }
    for (Expr arg : Exprs.unguardedArguments(value)) {
      find(arg, seen, shared, workspace);
    }
  }

  private static Expr replace(Expr value, Map<Expr, Variable> shared) {
    Variable column = shared.get(value);
    return column != null
        ? column
        : value.withArgs(value.args().stream().map(arg -> replace(arg, shared)).toList());
  }
}
