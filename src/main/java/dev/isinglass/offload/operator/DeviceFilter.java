package dev.isinglass.offload.operator;

import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Condition;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/// A filter whose predicate translates to a [Condition]: compare and compact, then gather.
final class DeviceFilter extends DeviceAlgorithm {
  private final Filter node;

  DeviceFilter(Filter node) {
    this.node = node;
  }

  @Override
  public Shape shape() {
    return shape(
        OffloadDecision.Operator.FILTER,
        node.schema().select(Exprs.columns(node.predicate()).stream().boxed().toList()).types());
  }

  @Override
  public Optional<String> obstacle() {
    return FilterTranslation.untranslatable(node.predicate())
        .map(part -> "the device cannot evaluate " + SqlText.of(part, node.schema().names()));
  }

  @Override
  long bytesPerRow() {
    return 8L * Exprs.columns(node.predicate()).cardinality() + 8;
  }

  @Override
  Source run(List<RowBuffer> inputs, DeviceWork work) throws DeviceException {
    RowBuffer rows = inputs.getFirst();
    Condition condition = new FilterTranslation(rows, work).of(node.predicate());
    MemorySegment selected = work.output(4L * rows.size());
    int count =
        work.call(
            Kernel.SELECT,
            rows.size(),
            0,
            device -> device.select(condition, rows.size(), selected));
    return DeviceResult.picking(rows, selected, count, work);
  }
}
