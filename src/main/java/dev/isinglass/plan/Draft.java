package dev.isinglass.plan;

import dev.isinglass.plan.join.Estimator;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One query on its way through the phases: text, then a statement, a logical and a physical plan.
public final class Draft {
  private final String sql;
  private final List<? extends @Nullable Object> params;
  private final PlanningContext context;
  private final Workspace workspace;
  private final Estimator estimator;
  private @Nullable Statement statement;
  private @Nullable Relation logical;
  private @Nullable PlanNode physical;

  Draft(String sql, List<? extends @Nullable Object> params, PlanningContext context) {
    this.sql = sql;
    this.params = params;
    this.context = context;
    this.workspace = new Workspace(context.folder(), context.checkpoint());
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

  /// The query, also where the statement is an EXPLAIN of it.
  public Statement.Query query() {
    return switch (made(statement, "statement")) {
      case Statement.Query query -> query;
      case Statement.Explain explain -> explain.query();
    };
  }

  public void setStatement(Statement statement) {
    this.statement = statement;
  }

  public Relation logical() {
    return made(logical, "logical plan");
  }

  public void setLogical(Relation logical) {
    this.logical = logical;
  }

  public PlanNode physical() {
    return made(physical, "physical plan");
  }

  public void setPhysical(PlanNode physical) {
    this.physical = physical;
  }

  Plan toPlan() {
    Plan.Mode mode = Plan.Mode.RUN;
    if (statement instanceof Statement.Explain explain) {
      mode = explain.analyze() ? Plan.Mode.EXPLAIN_ANALYZE : Plan.Mode.EXPLAIN;
    }
    return new Plan(physical(), mode);
  }

  private static <T> T made(@Nullable T stage, String name) {
    if (stage == null) {
      throw new IllegalStateException("No earlier phase has made the " + name);
    }
    return stage;
  }
}
