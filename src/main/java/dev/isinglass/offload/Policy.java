package dev.isinglass.offload;

import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.operator.Judgement;
import dev.isinglass.plan.physical.RowCount;
import java.util.List;

/// Decides whether a shape that a device can run should go to it.
sealed interface Policy permits Policy.Never, Policy.Always, MeasuredPolicy {
  /// Whether to replace a node.
  ///
  /// @param shape its groups are the planner's guess, or 0 if it has none
  /// @param inputs the row count of each input
  /// @param mostRows a bound on the first input's rows
  Judgement plan(Shape shape, List<RowCount> inputs, long mostRows);

  /// Whether a replaced node, whose size is now known, runs on the device.
  Judgement run(Shape shape);

  record Never(String reason) implements Policy {
    @Override
    public Judgement plan(Shape shape, List<RowCount> inputs, long mostRows) {
      return run(shape);
    }

    @Override
    public Judgement run(Shape shape) {
      return Judgement.leave(reason);
    }
  }

  record Always() implements Policy {
    @Override
    public Judgement plan(Shape shape, List<RowCount> inputs, long mostRows) {
      return run(shape);
    }

    @Override
    public Judgement run(Shape shape) {
      return Judgement.take("offload=all takes every shape that the device can run");
    }
  }
}
