package dev.isinglass.plan;

import dev.isinglass.plan.logical.join.Estimator;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.sql.Statement;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.Probes;
import dev.isinglass.sql.algebra.Workspace;
import java.util.List;
import org.apache.calcite.tools.Program;
import org.jspecify.annotations.Nullable;

/// One query on its way through the phases: text, then a statement, a logical and a physical plan.
public final class Draft {
  private final String sql;
  private final List<? extends @Nullable Object> params;
  private final PlanningContext context;
  private final Workspace workspace;
  private final Estimator estimator;
  private @Nullable Statement statement;
  private @Nullable LogicalNode logical;
  private @Nullable PlanNode physical;

  Draft(
      String sql, List<? extends @Nullable Object> params, PlanningContext context, Probes probes) {
    this.sql = sql;
    this.params = params;
    this.context = context;
    this.workspace =
        new Workspace(
            context.folder(), context.checkpoint(), context.decisions()::addFiring, probes);
    this.estimator = new Estimator(context.hooks());
  }

  public String sql() {
    return sql;
  }

  public List<? extends @Nullable Object> params() {
    return params;
  }

  public PlanningContext context() {
    return context;
  }

  public Workspace workspace() {
    return workspace;
  }

  public Estimator estimator() {
    return estimator;
  }

  public Statement query() {
    return made(statement, "statement");
  }

  public void setStatement(Statement statement) {
    this.statement = statement;
  }

  public LogicalNode logical() {
    return made(logical, "logical plan");
  }

  public void setLogical(LogicalNode logical) {
    this.logical = logical;
  }

  /// Has the program rewrite the logical plan.
  public void run(Program program) {
    LogicalNode plan = logical();
    logical =
        LogicalNode.of(
            program.run(
                plan.getCluster().getPlanner(), plan, plan.getTraitSet(), List.of(), List.of()));
  }

  public PlanNode physical() {
    return made(physical, "physical plan");
  }

  public void setPhysical(PlanNode physical) {
    this.physical = physical;
  }

  Plan toPlan() {
    if (statement == null || !statement.explain()) {
      return new Plan(physical(), Plan.Mode.RUN);
    }
    return new Plan(
        physical(), statement.analyze() ? Plan.Mode.EXPLAIN_ANALYZE : Plan.Mode.EXPLAIN);
  }

  private static <T> T made(@Nullable T stage, String name) {
    if (stage == null) {
      throw new IllegalStateException("No earlier phase has made the " + name);
    }
    return stage;
  }
}
