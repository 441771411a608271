package dev.isinglass.offload.operator;

import dev.isinglass.column.DataType;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.offload.device.Keys;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/// A sort, with or without a fetch: keys to a permutation, by which the rows are gathered.
final class DeviceSort extends DeviceAlgorithm {
  private final Sort node;
  private final List<DataType> keyTypes;

  DeviceSort(Sort node) {
    this.node = node;
    this.keyTypes =
        node.schema().select(node.keys().stream().map(SortKey::column).toList()).types();
  }

  @Override
  public Shape shape() {
    return shape(
        node.fetch() == Sort.ALL ? OffloadDecision.Operator.SORT : OffloadDecision.Operator.TOP_K,
        keyTypes);
  }

  @Override
  public Optional<String> obstacle() {
    return keyObstacle(keyTypes);
  }

  @Override
  long bytesPerRow() {
    return Sorting.bytesPerRow(node.schema().types(), node.keys());
  }

  @Override
  Source run(List<RowBuffer> inputs, DeviceWork work) throws DeviceException {
    RowBuffer rows = inputs.getFirst();
    Keys keys = work.keys(rows, node.keys());
    MemorySegment order = work.output(4L * rows.size());
    work.run(Kernel.SORT, rows.size(), 0, device -> device.sort(keys, order));
    return DeviceResult.picking(rows, order, (int) Math.min(node.fetch(), rows.size()), work);
  }
}
