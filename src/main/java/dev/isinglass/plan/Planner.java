package dev.isinglass.plan;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.hooks.UserFunctions;
import dev.isinglass.plan.logical.DropDependentKeys;
import dev.isinglass.plan.logical.FoldConstants;
import dev.isinglass.plan.logical.HookProgram;
import dev.isinglass.plan.logical.ProjectAfterTopK;
import dev.isinglass.plan.logical.Recursions;
import dev.isinglass.plan.logical.SearchNearest;
import dev.isinglass.plan.logical.ShareExpressions;
import dev.isinglass.plan.logical.SplitDistinctAggregate;
import dev.isinglass.plan.logical.SumBeforeAdding;
import dev.isinglass.plan.logical.filter.OuterJoins;
import dev.isinglass.plan.logical.filter.PushDown;
import dev.isinglass.plan.logical.join.JoinOrder;
import dev.isinglass.plan.logical.subquery.Decorrelation;
import dev.isinglass.plan.logical.subquery.ReduceToExtremes;
import dev.isinglass.plan.logical.subquery.SplitNullAwareIn;
import dev.isinglass.plan.lower.Lowering;
import dev.isinglass.plan.physical.DynamicFilterWiring;
import dev.isinglass.plan.physical.PlanCheck;
import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.plan.rule.RuleProgram;
import dev.isinglass.sql.algebra.Probes;
import dev.isinglass.sql.algebra.Trimming;
import dev.isinglass.sql.query.Analyzer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns SQL into a physical plan by running a list of phases. It keeps nothing between queries.
public record Planner(List<Phase> phases) {
  private static final RuleProgram SEARCH_NEAREST = new RuleProgram(new SearchNearest());

  public static final Planner STANDARD =
      new Planner(
          List.of(
              new Phase("analyze", Planner::analyze),
              new Phase("translate", draft -> draft.setLogical(draft.query().plan())),
              Phase.rules("fold constants", new FoldConstants()),
              Phase.programs("decorrelate sub-queries", (LogicalProgram) Decorrelation::apply),
              Phase.rules("split NULL-aware IN", new SplitNullAwareIn()),
              Phase.programs("inline filters", new OuterJoins(), PushDown.BEFORE_HOOKS),
              new Phase("apply hooks", Planner::applyHooks).onlyIf(PlanningContext::hooks),
              Phase.programs("push down", new OuterJoins(), PushDown.AFTER_HOOKS),
              Phase.rules("reduce sub-queries to their extremes", new ReduceToExtremes()),
              new Phase("order joins", draft -> draft.run(new JoinOrder(draft.estimator()))),
              Phase.rules(
                  "split DISTINCT aggregates",
                  new DropDependentKeys(),
                  new SumBeforeAdding(),
                  new SplitDistinctAggregate()),
              Phase.programs("prepare recursions", new Recursions()),
              Phase.rules("project after top-k", new ProjectAfterTopK()),
              Phase.programs("trim columns", (LogicalProgram) Trimming::apply),
              Phase.rules("share expressions", new ShareExpressions()),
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
    return plan(sql, params, context, new Probes(false));
  }

  /// As the other, for a caller that can run the plan of a question that the statement has.
  public Plan plan(
      String sql, List<? extends @Nullable Object> params, PlanningContext context, Probes probes) {
    Draft draft = new Draft(sql, params, context, probes);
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
            draft.sql(),
            draft.params(),
            context.tables(),
            context.functions(),
            context.limits(),
            draft.workspace()));
  }

  private static void applyHooks(Draft draft) {
    PlanningContext context = draft.context();
    UserFunctions bodies = Analyzer.bodies(context.functions(), context.limits());
    draft.run(new HookProgram(context.functions(), bodies, context.decisions()));
  }

  private static void lower(Draft draft) {
    // Within this phase, so that no rule of an embedding program can come after it.
    draft.run(SEARCH_NEAREST);
    draft.setPhysical(
        Lowering.apply(
            draft.logical(),
            draft.query().columnNames(),
            draft.estimator(),
            draft.context().pruning(),
            draft.context().hooks()));
  }
}
