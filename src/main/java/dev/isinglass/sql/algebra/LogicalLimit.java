package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/// OFFSET, and LIMIT or FETCH. The counts are constant BIGINT expressions that the planner folds;
/// one that is NULL sets no limit.
public final class LogicalLimit extends SingleRel {
  private final Expr offset;
  private final Expr fetch;
  private final boolean ties;

  public LogicalLimit(RelNode input, Expr offset, Expr fetch, boolean ties) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.offset = offset;
    this.fetch = fetch;
    this.ties = ties;
  }

  public Expr offset() {
    return offset;
  }

  public Expr fetch() {
    return fetch;
  }

  /// Whether rows that tie with the last one, in the order of the input's sort, are kept too.
  public boolean ties() {
    return ties;
  }
}
