package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.sort.NormalizedKeys;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Keys;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.report.OffloadDecision;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// How one kind of node runs on a device's kernels, the same for every device.
public abstract sealed class DeviceAlgorithm
    permits DeviceSort, DeviceAggregate, DeviceFilter, DeviceJoin {
  /// Empty for a kind of node that no device runs.
  public static Optional<DeviceAlgorithm> of(PlanNode node) {
    return switch (node) {
      case Sort sort -> Optional.of(new DeviceSort(sort));
      case Aggregate aggregate -> Optional.of(new DeviceAggregate(aggregate));
      case Filter filter -> Optional.of(new DeviceFilter(filter));
      case Join join -> Optional.of(new DeviceJoin(join));
      default -> Optional.empty();
    };
  }

  /// The operator and its kind of key, with no size yet.
  public abstract Shape shape();

  /// The same, now that rows of the first input can be seen.
  Shape shape(Batch rows) {
    return shape();
  }

  /// Why the kernels cannot run this node.
  public abstract Optional<String> obstacle();

  /// Roughly the bytes for each input row that running takes, besides the rows.
  abstract long bytesPerRow();

  /// Runs the kernels. The result may go on reading the inputs and the work's buffers.
  abstract Source run(List<RowBuffer> inputs, DeviceWork work) throws DeviceException;

  static Shape shape(OffloadDecision.Operator operator, List<DataType> keys) {
    return new Shape(operator, Shape.Keys.of(keys), 0, 1);
  }

  /// Long text has to be sorted before a device can take it, so what was measured for short text
  /// says nothing about it.
  static Shape withLongText(Shape shape, Stream<Vector> keys) {
    return keys.anyMatch(LongTextKey::suits)
        ? new Shape(shape.operator(), Shape.Keys.LONG_STRING, shape.rows(), shape.groups())
        : shape;
  }

  static Optional<String> keyObstacle(List<DataType> keys) {
    if (NormalizedKeys.mostWords(keys) > Keys.MAX_WORDS) {
      return Optional.of("the keys may be wider than the device's " + Keys.MAX_WORDS + " words");
    }
    return keys.stream()
        .filter(type -> type.kind().isNested())
        .findFirst()
        .map(type -> "the device takes no key of type " + type);
  }
}
