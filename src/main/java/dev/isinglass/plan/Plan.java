package dev.isinglass.plan;

import dev.isinglass.column.Schema;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.PlanText;

/// A query that is ready to run.
///
/// @param root its columns have the names that the user gave them
public record Plan(PlanNode root, Mode mode) {
  /// What the statement asks for.
  public enum Mode {
    /// The query's rows.
    RUN,
    /// The plan's [Plan#text], without running it.
    EXPLAIN,
    /// The plan's text and what running it did.
    EXPLAIN_ANALYZE
  }

  /// The columns of the query's result.
  public Schema schema() {
    return root.schema();
  }

  public String text() {
    return PlanText.of(root);
  }
}
