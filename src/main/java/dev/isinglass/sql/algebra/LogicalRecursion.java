package dev.isinglass.sql.algebra;

import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;

/// The UNION of a recursive WITH query: the left input's rows, then the right one's round after
/// round, until a round adds none.
public final class LogicalRecursion extends BiRel {
  /// Stands in the right input for the rows that the round before added.
  public static final class Latest extends AbstractRelNode {
    /// @param seed the left input
    public Latest(RelNode seed) {
      super(seed.getCluster(), seed.getTraitSet());
      this.rowType = seed.getRowType();
    }
  }

  private final Latest latest;
  private final boolean all;

  public LogicalRecursion(RelNode seed, RelNode step, Latest latest, boolean all) {
    super(seed.getCluster(), seed.getTraitSet(), seed, step);
    this.rowType = seed.getRowType();
    this.latest = latest;
    this.all = all;
  }

  public Latest latest() {
    return latest;
  }

  /// False if a row that was given before is dropped.
  public boolean all() {
    return all;
  }
}
