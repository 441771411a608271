package dev.isinglass.plan;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.hook.HookPhase;
import dev.isinglass.plan.join.JoinOrder;
import dev.isinglass.plan.lower.Lowering;
import dev.isinglass.plan.physical.DynamicFilterWiring;
import dev.isinglass.plan.physical.PlanCheck;
import dev.isinglass.plan.rewrite.DistinctAggregates;
import dev.isinglass.plan.rewrite.LateProjection;
import dev.isinglass.plan.rewrite.PushDown;
import dev.isinglass.plan.rewrite.Recursions;
import dev.isinglass.plan.rewrite.SharedExpressions;
import dev.isinglass.plan.rewrite.Simplification;
import dev.isinglass.plan.rewrite.Trimming;
import dev.isinglass.plan.subquery.Decorrelation;
import dev.isinglass.plan.subquery.Extremes;
import dev.isinglass.plan.subquery.NullAwareIn;
import dev.isinglass.plan.translate.Translator;
import dev.isinglass.sql.Analyzer;
import dev.isinglass.sql.UserCalls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns SQL into a physical plan by running a list of phases. It keeps nothing between queries.
public record Planner(List<Phase> phases) {
  public static final Planner STANDARD =
      new Planner(
          List.of(
              new Phase("analyze", Planner::analyze),
              new Phase("translate", Planner::translate),
              Phase.logical("fold constants", Simplification::apply),
              Phase.logical("decorrelate sub-queries", Decorrelation::apply),
              Phase.logical("split NULL-aware IN", NullAwareIn::apply),
              Phase.logical("inline filters", PushDown::beforeHooks),
              new Phase("apply hooks", Planner::applyHooks).onlyIf(PlanningContext::hooks),
              Phase.logical("push down", PushDown::afterHooks),
              Phase.logical("reduce sub-queries to their extremes", Extremes::apply),
              new Phase("order joins", Planner::orderJoins),
              Phase.logical("split DISTINCT aggregates", DistinctAggregates::apply),
              Phase.logical("prepare recursions", Recursions::apply),
              Phase.logical("project after top-k", (plan, _) -> LateProjection.apply(plan)),
              Phase.logical("trim columns", (plan, _) -> Trimming.apply(plan)),
              Phase.logical("share expressions", SharedExpressions::apply),
              new Phase("lower", Planner::lower),
              Phase.physical("offload", (plan, context) -> context.offloadRule().apply(plan)),
              Phase.physical("wire dynamic filters", (plan, _) -> DynamicFilterWiring.wire(plan))
                  .onlyIf(PlanningContext::pruning),
              new Phase("check the plan", draft -> PlanCheck.verify(draft.physical()))));

  public Planner {
    phases = List.copyOf(phases);
  }

  /// Runs every phase on one statement.
  ///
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

  private static void analyze(Draft draft) {
    PlanningContext context = draft.context();
    draft.setStatement(
        Analyzer.analyze(
            draft.sql(), draft.params(), context.tables(), context.functions(), context.limits()));
  }

  private static void translate(Draft draft) {
    draft.setLogical(Translator.translate(draft.query().rel(), draft.workspace()));
  }

  private static void applyHooks(Draft draft) {
    PlanningContext context = draft.context();
    UserCalls calls = new UserCalls(context.tables(), context.functions(), context.limits());
    draft.setLogical(
        HookPhase.apply(
            draft.logical(), draft.workspace(), context.functions(), calls, context.decisions()));
  }

  private static void orderJoins(Draft draft) {
    draft.setLogical(JoinOrder.apply(draft.logical(), draft.workspace(), draft.estimator()));
  }

  private static void lower(Draft draft) {
    draft.setPhysical(
        Lowering.apply(
            draft.logical(),
            draft.query().columnNames(),
            draft.workspace(),
            draft.estimator(),
            draft.context().pruning()));
  }
}
