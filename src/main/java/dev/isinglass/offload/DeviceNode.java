package dev.isinglass.offload;

import dev.isinglass.column.Schema;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.build.SelfRunning;
import dev.isinglass.offload.operator.DeviceOperator;
import dev.isinglass.offload.operator.Placement;
import dev.isinglass.plan.physical.PlanNode;
import java.util.List;
import java.util.function.Function;

/// A node that a device is to run.
///
/// @param placement the number under which the run's `Decisions` hold its [Placement]
public record DeviceNode(PlanNode replaced, String device, int placement)
    implements PlanNode.Extension, SelfRunning {
  @Override
  public Schema schema() {
    return replaced.schema();
  }

  @Override
  public List<PlanNode> inputs() {
    return replaced.inputs();
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return new DeviceNode(replaced.withInputs(inputs), device, placement);
  }

  @Override
  public String label() {
    return "on " + device;
  }

  @Override
  public Operator operator(
      List<Operator> inputs, Function<List<Operator>, Operator> engine, QueryContext context) {
    return new DeviceOperator(
        replaced,
        context.decisions().attached(placement, Placement.class),
        inputs,
        engine,
        context);
  }
}
