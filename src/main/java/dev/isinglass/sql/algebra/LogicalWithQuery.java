package dev.isinglass.sql.algebra;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/// A WITH query. This one node stands at each of its uses, and all of them must see the same rows.
public final class LogicalWithQuery extends SingleRel {
  private final String name;
  private int uses;

  public LogicalWithQuery(String name, RelNode query) {
    super(query.getCluster(), query.getTraitSet(), query);
    this.name = name;
  }

  public String name() {
    return name;
  }

  /// Counts one more place at which this node stands.
  public LogicalWithQuery use() {
    uses++;
    return this;
  }

  public int uses() {
    return uses;
  }
}
