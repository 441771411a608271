package dev.isinglass.offload;

import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.sql.algebra.AlgebraNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/// An operator of the physical plan, as a node that Calcite's rules can match.
final class PhysicalRel extends AlgebraNode {
  /// What the operators above ask of one.
  ///
  /// @param limited whether a LIMIT may stop reading before its last row
  /// @param feedsUnspillable whether an operator that cannot spill grows while it is open
  record Demand(boolean limited, boolean feedsUnspillable) {}

  private final PlanNode operator;
  private final Demand demand;

  PhysicalRel(
      RelOptCluster cluster, PlanNode operator, Demand demand, List<? extends RelNode> inputs) {
    super(cluster, inputs);
    this.operator = operator;
    this.demand = demand;
  }

  static PhysicalRel of(PlanNode plan) {
    return of(newCluster(), plan, new Demand(false, false), new Unspillable(plan));
  }

  /// With the inputs that it had before any rule fired.
  PlanNode operator() {
    return operator;
  }

  Demand demand() {
    return demand;
  }

  PlanNode toPlan() {
    return operator.withInputs(
        getInputs().stream().map(input -> ((PhysicalRel) input).toPlan()).toList());
  }

  @Override
  public AlgebraNode withInputs(List<? extends RelNode> inputs) {
    return new PhysicalRel(getCluster(), operator, demand, inputs);
  }

  private static PhysicalRel of(
      RelOptCluster cluster, PlanNode node, Demand demand, Unspillable unspillable) {
    boolean blocks = node instanceof Sort || node instanceof Aggregate;
    List<PhysicalRel> inputs = new ArrayList<>();
    for (PlanNode input : node.inputs()) {
      boolean stored = blocks || (node instanceof Join && !inputs.isEmpty());
      boolean limited = !stored && (demand.limited || node instanceof Limit);
      boolean feeds =
          Unspillable.keeps(node, stored)
              || (!stored && (demand.feedsUnspillable || unspillable.isBeside(node, input)));
      inputs.add(of(cluster, input, new Demand(limited, feeds), unspillable));
    }
    return new PhysicalRel(
        cluster, node, new Demand(demand.limited && !blocks, demand.feedsUnspillable), inputs);
  }
}
