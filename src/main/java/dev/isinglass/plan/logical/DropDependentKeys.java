package dev.isinglass.plan.logical;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalTrim;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/// Computes once for each group a key that is constant or follows from the other keys.
///
/// ```sql
/// SELECT url, length(url), count(*) FROM t GROUP BY url, length(url)
/// -- becomes
/// SELECT url, length(url), n FROM (SELECT url, count(*) AS n FROM t GROUP BY url)
/// ```
public final class DropDependentKeys extends PlannerRule {
  public DropDependentKeys() {
    super(operand -> operand.operand(LogicalAggregate.class).oneInput(node(LogicalProject.class)));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalAggregate aggregate = call.rel(0);
    LogicalProject project = call.rel(1);
    List<Variable> keys = new ArrayList<>(aggregate.keys());
    List<Assignment> early = new ArrayList<>();
    List<Assignment> late = new ArrayList<>();
    for (Assignment assignment : project.assignments()) {
      // Without any key, no rows would make one group.
      boolean moves =
          keys.size() > 1 && isDependent(assignment, aggregate) && keys.remove(assignment.column());
      (moves ? late : early).add(assignment);
    }
    if (!late.isEmpty()) {
      LogicalAggregate fewer =
          new LogicalAggregate(
              LogicalProject.of(project.input(), early), keys, aggregate.measures());
      call.transformTo(new LogicalTrim(new LogicalProject(fewer, late), aggregate.outputs()));
    }
  }

  /// A key that may hold a float stays, since grouping also turns its -0.0 into 0.0.
  private static boolean isDependent(Assignment key, LogicalAggregate aggregate) {
    Expr value = key.value();
    Kind kind = value.type().kind();
    return !kind.isFloat()
        && !kind.isNested()
        && !Exprs.contains(
            value, part -> part instanceof Variable && !aggregate.keys().contains(part))
        && !Exprs.isVolatile(value)
        && Predicates.respectsEquality(value)
        && aggregate.measures().stream()
            .noneMatch(measure -> measure.reads().contains(key.column()));
  }
}
