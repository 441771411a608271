package dev.isinglass.plan;

import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.plan.rule.RuleProgram;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.Workspace;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.tools.Program;

/// One named step of planning.
public record Phase(String name, Consumer<Draft> step) {
  /// Has `HepPlanner` fire the rules on the logical plan, until none changes it.
  public static Phase rules(String name, RelOptRule... rules) {
    return programs(name, new RuleProgram(rules));
  }

  /// Runs the programs on the logical plan, one after the other.
  public static Phase programs(String name, Program... programs) {
    List<Program> sequence = List.of(programs);
    return new Phase(name, draft -> sequence.forEach(draft::run));
  }

  /// A rewrite of the logical plan.
  public static Phase logical(
      String name, BiFunction<LogicalNode, Workspace, LogicalNode> rewrite) {
    return programs(name, (LogicalProgram) plan -> rewrite.apply(plan, plan.workspace()));
  }

  /// A rewrite of the physical plan.
  public static Phase physical(
      String name, BiFunction<PlanNode, PlanningContext, PlanNode> rewrite) {
    return new Phase(
        name, draft -> draft.setPhysical(rewrite.apply(draft.physical(), draft.context())));
  }

  /// This phase, skipped for the queries whose context fails the test.
  public Phase onlyIf(Predicate<PlanningContext> test) {
    return new Phase(
        name,
        draft -> {
          if (test.test(draft.context())) {
            step.accept(draft);
          }
        });
  }
}
