package dev.isinglass.plan.rule;

import dev.isinglass.sql.algebra.AlgebraNode;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.Workspace;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.plan.MulticastRelOptListener;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptListener;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;

/// Has `HepPlanner` fire some rules until none changes the plan.
///
/// A node is tried before its inputs, of which the last comes first, and with the rules in their
/// order. Hep's other orders, and its default mode, walk the whole plan again after each change.
public final class RuleProgram implements LogicalProgram {
  private final List<RelOptRule> rules;
  private final HepProgram program;

  public RuleProgram(RelOptRule... rules) {
    this.rules = List.of(rules);
    this.program =
        HepProgram.builder()
            .addMatchOrder(HepMatchOrder.ARBITRARY)
            .addRuleCollection(this.rules)
            .build();
  }

  @Override
  public LogicalNode apply(LogicalNode plan) {
    Workspace workspace = plan.workspace();
    return LogicalNode.of(fire(plan, workspace::checkpoint, workspace.firings()));
  }

  /// The rewritten plan; the given one stays as it is.
  ///
  /// @param checkpoint is called around each attempt, and throws to stop
  /// @param firings is told the name of a rule each time that it changes the plan
  public RelNode fire(RelNode plan, Runnable checkpoint, Consumer<String> firings) {
    if (!mayMatch(plan)) {
      return plan;
    }
    HepPlanner planner =
        new HepPlanner(program, null, /* noDag= */ true, null, RelOptCostImpl.FACTORY);
    planner.setLargePlanMode(true);
    planner.addListener(listener(checkpoint, firings));
    planner.setRoot(plan);
    return planner.findBestExp();
  }

  /// Most phases have nothing to do in most queries, which are spared Hep's graph.
  private boolean mayMatch(RelNode node) {
    for (RelOptRule rule : rules) {
      if (rule.getOperand().matches(node)) {
        return true;
      }
    }
    for (RelNode input : node.getInputs()) {
      if (mayMatch(input)) {
        return true;
      }
    }
    return false;
  }

  private static RelOptListener listener(Runnable checkpoint, Consumer<String> firings) {
    return new MulticastRelOptListener() {
      @Override
      public void ruleAttempted(RuleAttemptedEvent event) {
        checkpoint.run();
      }

      @Override
      public void ruleProductionSucceeded(RuleProductionEvent event) {
        if (event.isBefore()) {
          firings.accept(event.getRuleCall().getRule().toString());
        }
      }

      // Each node of the final plan is open to the next program's rules.
      @Override
      public void relChosen(RelChosenEvent event) {
        if (event.getRel() instanceof AlgebraNode node) {
          node.setSettled(false);
        }
      }
    };
  }
}
