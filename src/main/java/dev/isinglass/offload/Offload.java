package dev.isinglass.offload;

import dev.isinglass.expr.Expr;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.operator.Assignment;
import dev.isinglass.offload.operator.DeviceAlgorithm;
import dev.isinglass.offload.operator.Judgement;
import dev.isinglass.offload.operator.Placement;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.plan.rule.RuleProgram;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.OffloadDecision;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;

/// Gives a sort, an aggregate, a filter or a join to a device, or records why not.
///
/// ```sql
/// SELECT * FROM obs ORDER BY time  -- Sort by time
/// -- becomes
/// SELECT * FROM obs ORDER BY time  -- Sort by time [on metal]
/// ```
final class Offload extends PlannerRule {
  private final DeviceChoice candidates;
  private final Decisions decisions;
  private final Set<OffloadDecision.Operator> switchedOn;

  /// The lowest operator's first, which is the reverse of the order of matching.
  private final Deque<Supplier<OffloadDecision>> made = new ArrayDeque<>();

  private Offload(
      DeviceChoice candidates, Set<OffloadDecision.Operator> switchedOn, Decisions decisions) {
    super(node(PhysicalRel.class));
    this.decisions = decisions;
    this.candidates = candidates;
    this.switchedOn = switchedOn;
  }

  /// The step of planning that fires this rule for one query.
  static OffloadRule step(
      DeviceChoice candidates, Set<OffloadDecision.Operator> switchedOn, Decisions decisions) {
    return plan -> {
      Offload rule = new Offload(candidates, switchedOn, decisions);
      RelNode placed =
          new RuleProgram(rule).fire(PhysicalRel.of(plan), () -> {}, decisions::addFiring);
      rule.made.forEach(decisions::addOffload);
      return ((PhysicalRel) placed).toPlan();
    };
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    PhysicalRel matched = settle(call.<PhysicalRel>rel(0));
    PhysicalRel.Demand demand = matched.demand();
    PlanNode node = withFilterApart(matched.operator());
    DeviceAlgorithm algorithm = DeviceAlgorithm.of(node).orElse(null);
    if (algorithm == null) {
      return;
    }
    Shape shape = algorithm.shape();
    Assignment assignment =
        candidates.choose(
            () -> likeliest(shape, node),
            policy -> verdict(policy, node, algorithm, demand.limited()));
    Device device = assignment.device();
    Judgement verdict = assignment.verdict();
    if (device == null || !verdict.take()) {
      String name = device == null ? null : device.name();
      made.push(
          () ->
              new OffloadDecision(
                  shape.operator(),
                  OffloadDecision.Outcome.LEFT,
                  name,
                  verdict.reason(),
                  null,
                  null));
      return;
    }
    // The run must hold no reference to this rule, and so none to Calcite.
    DeviceChoice atRunTime = candidates;
    Placement placement =
        new Placement(
            shape.operator(),
            device,
            verdict.reason(),
            real -> atRunTime.choose(() -> real, policy -> policy.run(real)),
            demand.feedsUnspillable());
    made.push(placement::decision);
    RelOptCluster cluster = matched.getCluster();
    List<RelNode> inputs =
        matched.operator() instanceof Scan
            ? List.of(new PhysicalRel(cluster, node.inputs().getFirst(), demand, List.of()))
            : matched.getInputs();
    DeviceNode placed = new DeviceNode(node, device.name(), decisions.attach(placement));
    call.transformTo(new PhysicalRel(cluster, placed, demand, inputs));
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

  private Judgement verdict(
      Policy policy, PlanNode node, DeviceAlgorithm algorithm, boolean mayStopEarly) {
    if (policy instanceof Policy.Never(String reason)) {
      return Judgement.leave(reason);
    }
    if (!switchedOn.contains(algorithm.shape().operator())) {
      return Judgement.leave("this operator is switched off in the settings");
    }
    if (mayStopEarly) {
      // Reading on could also meet an error that the query would never reach.
      return Judgement.leave(
          "a LIMIT above may stop early, and the device would read all of the input");
    }
    return algorithm
        .obstacle()
        .map(Judgement::leave)
        .orElseGet(
            () ->
                policy.plan(
                    algorithm
                        .shape()
                        .withSize(0, node instanceof Aggregate ? RowCount.of(node).rows() : 1),
                    node.inputs().stream().map(RowCount::of).toList(),
                    mostRows(node.inputs().getFirst())));
  }

  /// A scan's filter as an operator of its own; any other node as it is.
  private static PlanNode withFilterApart(PlanNode node) {
    return node instanceof Scan scan && !scan.filter().equals(Expr.TRUE)
        ? new Filter(
            new Scan(
                scan.table(), scan.columns(), scan.pruneBy(), Expr.TRUE, scan.dynamicFilters()),
            scan.filter())
        : node;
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
