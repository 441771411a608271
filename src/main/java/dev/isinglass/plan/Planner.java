package dev.isinglass.plan;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.physical.DynamicFilterWiring;
import dev.isinglass.plan.physical.PlanCheck;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns SQL into a physical plan by running a list of phases. It keeps nothing between queries.
public record Planner(List<Phase> phases) {
  public static final Planner STANDARD =
      new Planner(
          List.of(
              Phase.physical("offload", (plan, context) -> context.offloadRule().apply(plan)),
              Phase.physical("wire dynamic filters", (plan, _) -> DynamicFilterWiring.wire(plan))
                  .onlyIf(PlanningContext::pruning),
              new Phase("check the plan", draft -> PlanCheck.verify(draft.physical()))));

  public Planner {
    phases = List.copyOf(phases);
  }

  /// @param params the values for the statement's `?` marks
  /// @throws IsinglassException for every failure, a stack overflow included
  public Plan plan(String sql, List<? extends @Nullable Object> params, PlanningContext context) {
    Draft draft = new Draft(sql, params, context);
    try {
      for (Phase phase : phases) {
        context.checkpoint().run();
        phase.step().accept(draft);
      }
      return draft.toPlan();
    } catch (RuntimeException | StackOverflowError failure) {
      throw IsinglassException.from(failure);
    }
  }
}
