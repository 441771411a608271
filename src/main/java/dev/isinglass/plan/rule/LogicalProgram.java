package dev.isinglass.plan.rule;

import dev.isinglass.sql.algebra.LogicalNode;
import java.util.List;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.Program;

/// A Calcite program over a whole logical plan.
@FunctionalInterface
public interface LogicalProgram extends Program {
  LogicalNode apply(LogicalNode plan);

  @Override
  default RelNode run(
      RelOptPlanner planner,
      RelNode plan,
      RelTraitSet traits,
      List<RelOptMaterialization> materializations,
      List<RelOptLattice> lattices) {
    return apply(LogicalNode.of(plan));
  }
}
