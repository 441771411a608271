package dev.isinglass.sql.algebra;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/// A Calcite node that is cheap for `HepPlanner` to handle, however wide or deep its plan.
///
/// A node equals only itself: two that read alike may each draw their own random numbers. And all
/// have one row type, the dynamic star, because Calcite compares row types by position, and a rule
/// here may add and reorder columns.
public abstract class AlgebraNode extends AbstractRelNode {
  private static final RexBuilder REX =
      new RexBuilder(new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT));
  private static final RelDataType ANY_ROW =
      REX.getTypeFactory().builder().add("**", SqlTypeName.DYNAMIC_STAR).build();

  static {
    CalciteLog.quieten();
  }

  private final List<RelNode> inputs;
  private boolean settled;

  protected AlgebraNode(RelOptCluster cluster, List<? extends RelNode> inputs) {
    super(cluster, cluster.traitSet());
    this.inputs = new ArrayList<>(inputs);
    this.rowType = ANY_ROW;
  }

  /// A cluster for the nodes of one plan.
  public static RelOptCluster newCluster() {
    return RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), REX);
  }

  /// The same operator over other inputs.
  public abstract AlgebraNode withInputs(List<? extends RelNode> inputs);

  /// Whether the rules that are now running have finished with this node.
  public final boolean isSettled() {
    return settled;
  }

  public final void setSettled(boolean settled) {
    this.settled = settled;
  }

  @Override
  public final List<RelNode> getInputs() {
    return Collections.unmodifiableList(inputs);
  }

  @Override
  public final void replaceInput(int position, RelNode input) {
    inputs.set(position, input);
  }

  @Override
  public final RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    AlgebraNode copy = withInputs(inputs);
    copy.settled = settled;
    return copy;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    inputs.forEach(input -> writer.input("input", input));
    return writer;
  }

  @Override
  public final boolean deepEquals(@Nullable Object other) {
    return equals(other);
  }

  @Override
  public final int deepHashCode() {
    return id;
  }
}
