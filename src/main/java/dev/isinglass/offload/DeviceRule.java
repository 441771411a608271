package dev.isinglass.offload;

import dev.isinglass.expr.Expr;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.operator.Assignment;
import dev.isinglass.offload.operator.DeviceAlgorithm;
import dev.isinglass.offload.operator.Placement;
import dev.isinglass.offload.operator.Verdict;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.OffloadDecision;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Walks a physical plan, replaces the nodes that a device should run, and records a decision for
/// every sort, aggregate, filter and join.
record DeviceRule(
    Candidates candidates, Set<OffloadDecision.Operator> switchedOn, Decisions decisions)
    implements OffloadRule {
  @Override
  public PlanNode apply(PlanNode plan) {
    return visit(plan, false, false, new Unspillable(plan));
  }

  /// @param limited whether a LIMIT above may stop reading before the node's last row
  /// @param feedsUnspillable whether an operator that cannot spill grows while the node is open
  private PlanNode visit(
      PlanNode original, boolean limited, boolean feedsUnspillable, Unspillable unspillable) {
    boolean blocks = original instanceof Sort || original instanceof Aggregate;
    List<PlanNode> inputs = new ArrayList<>();
    for (PlanNode input : original.inputs()) {
      boolean stored = blocks || (original instanceof Join && !inputs.isEmpty());
      boolean feeds =
          Unspillable.keeps(original, stored)
              || (!stored && (feedsUnspillable || unspillable.isBeside(original, input)));
      inputs.add(
          visit(input, !stored && (limited || original instanceof Limit), feeds, unspillable));
    }
    PlanNode node = original.withInputs(inputs);
    PlanNode candidate =
        node instanceof Scan scan && !scan.filter().equals(Expr.TRUE)
            ? withFilterApart(scan)
            : node;
    return DeviceAlgorithm.of(candidate)
        .flatMap(algorithm -> replace(candidate, algorithm, limited && !blocks, feedsUnspillable))
        .orElse(node);
  }

  private Optional<PlanNode> replace(
      PlanNode node, DeviceAlgorithm algorithm, boolean mayStopEarly, boolean feedsUnspillable) {
    Shape shape = algorithm.shape();
    Assignment assignment =
        candidates.choose(
            likeliest(shape, node), policy -> verdict(policy, node, algorithm, mayStopEarly));
    Device device = assignment.device();
    Verdict verdict = assignment.verdict();
    if (device == null || !verdict.take()) {
      String name = device == null ? null : device.name();
      OffloadDecision left =
          new OffloadDecision(
              shape.operator(), OffloadDecision.Outcome.LEFT, name, verdict.reason(), null, null);
      decisions.addOffload(() -> left);
      return Optional.empty();
    }
    Placement placement =
        new Placement(
            shape.operator(),
            device,
            verdict.reason(),
            real -> candidates.choose(real, policy -> policy.run(real)),
            feedsUnspillable);
    decisions.addOffload(placement::decision);
    return Optional.of(new DeviceNode(node, placement));
  }

  private static Shape likeliest(Shape shape, PlanNode node) {
    long groups =
        switch (node) {
          case Aggregate _ -> RowCount.of(node).rows();
          case Join join -> RowCount.of(join.right()).rows();
          default -> 1;
        };
    return shape.withSize(RowCount.of(node.inputs().getFirst()).rows(), groups);
  }

  private Verdict verdict(
      Policy policy, PlanNode node, DeviceAlgorithm algorithm, boolean mayStopEarly) {
    if (policy instanceof Policy.Never(String reason)) {
      return Verdict.leave(reason);
    }
    if (!switchedOn.contains(algorithm.shape().operator())) {
      return Verdict.leave("this operator is switched off in the settings");
    }
    if (mayStopEarly) {
      // Reading on could also meet an error that the query would never reach.
      return Verdict.leave(
          "a LIMIT above may stop early, and the device would read all of the input");
    }
    return algorithm
        .obstacle()
        .map(Verdict::leave)
        .orElseGet(
            () ->
                policy.plan(
                    algorithm
                        .shape()
                        .withSize(0, node instanceof Aggregate ? RowCount.of(node).rows() : 1),
                    node.inputs().stream().map(RowCount::of).toList(),
                    mostRows(node.inputs().getFirst())));
  }

  private static Filter withFilterApart(Scan scan) {
    return new Filter(
        new Scan(scan.table(), scan.columns(), scan.pruneBy(), Expr.TRUE, scan.dynamicFilters()),
        scan.filter());
  }

  private static long mostRows(PlanNode node) {
    return switch (node) {
      case Scan scan -> scan.table().rows();
      case Filter filter -> mostRows(filter.input());
      case Project project -> mostRows(project.input());
      case Aggregate aggregate -> Math.max(1, mostRows(aggregate.input()));
      case PlanNode.Extension extension -> mostRows(extension.replaced());
      default -> {
        RowCount rows = RowCount.of(node);
        yield rows.isExact() ? rows.rows() : Long.MAX_VALUE;
      }
    };
  }
}
