package dev.isinglass.plan;

import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.PlanNode;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// One named step of planning.
public record Phase(String name, Consumer<Draft> step) {
  /// A rewrite of the logical plan.
  public static Phase logical(String name, BiFunction<Relation, Workspace, Relation> rewrite) {
    return new Phase(
        name, draft -> draft.setLogical(rewrite.apply(draft.logical(), draft.workspace())));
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
