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
record DeviceNode(PlanNode replaced, Placement placement)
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
    return new DeviceNode(replaced.withInputs(inputs), placement);
  }

  @Override
  public String label() {
    return "on " + placement.device().name();
  }

  @Override
  public Operator operator(
      List<Operator> inputs, Function<List<Operator>, Operator> engine, QueryContext context) {
    return new DeviceOperator(replaced, placement, inputs, engine, context);
  }
}
