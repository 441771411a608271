package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.sort.NormalizedKeys;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Groups;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.offload.device.Keys;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A hash aggregate, its partial and final steps as one: keys to group ids, then a reduction by
/// group for each call.
final class DeviceAggregate extends DeviceAlgorithm {
  private final Aggregate node;
  private final List<DataType> keyTypes;

  DeviceAggregate(Aggregate node) {
    this.node = node;
    this.keyTypes = node.input().schema().select(node.keys()).types();
  }

  @Override
  public Shape shape() {
    // A float sum's state is three times an integer sum's, which moves the balance as a key does.
    List<DataType> input = node.input().schema().types();
    Stream<DataType> summedFloats =
        node.calls().stream()
            .filter(
                call ->
                    call.function() == GeneralAggregates.SUM
                        || call.function() == GeneralAggregates.AVG)
            .map(call -> input.get(call.args().getFirst()))
            .filter(type -> type.kind().isFloat());
    return shape(
        OffloadDecision.Operator.AGGREGATE,
        Stream.concat(keyTypes.stream(), summedFloats).toList());
  }

  @Override
  Shape shape(Batch rows) {
    return withLongText(shape(), node.keys().stream().map(rows::column));
  }

  @Override
  public Optional<String> obstacle() {
    if (keyTypes.isEmpty()) {
      return Optional.of("there is no key to group by");
    }
    return keyObstacle(keyTypes)
        .or(() -> node.calls().stream().flatMap(call -> obstacle(call).stream()).findFirst());
  }

  private Optional<String> obstacle(AggregateCall call) {
    String name = call.function().key();
    if (call.distinct() || call.filter() >= 0 || call.args().size() > 1) {
      return Optional.of(
          "the device runs no " + name + " with DISTINCT, FILTER or several arguments");
    }
    AggregateFunction function = call.function();
    if (function == GeneralAggregates.COUNT) {
      return Optional.empty();
    }
    boolean extreme = function == GeneralAggregates.MIN || function == GeneralAggregates.MAX;
    if (!extreme && function != GeneralAggregates.SUM && function != GeneralAggregates.AVG) {
      return Optional.of("the device runs no " + name);
    }
    DataType type = node.input().schema().type(call.args().getFirst());
    return ValueWords.isSingle(type) || (extreme && !type.kind().isNested())
        ? Optional.empty()
        : Optional.of("the device runs no " + name + " of " + type);
  }

  @Override
  long bytesPerRow() {
    return NormalizedKeys.mostBytesPerRow(keyTypes) + 32 + 8L * node.calls().size();
  }

  @Override
  Source run(List<RowBuffer> inputs, DeviceWork work) throws DeviceException {
    RowBuffer rows = inputs.getFirst();
    Keys keys =
        work.keys(rows, node.keys().stream().map(key -> new SortKey(key, false, false)).toList());
    MemorySegment ids = work.input(4L * rows.size());
    MemorySegment firstRows = work.output(4L * rows.size());
    Groups groups =
        work.call(Kernel.GROUP, rows.size(), 0, device -> device.group(keys, ids, firstRows));
    Reductions reductions = new Reductions(groups, work);
    List<Reductions.Finisher> finishers = new ArrayList<>();
    for (AggregateCall call : node.calls()) {
      finishers.add(
          reductions.of(
              call.function(), call.args().isEmpty() ? null : rows.column(call.args().getFirst())));
    }
    return new DeviceResult(
        groups.count(),
        node.schema().size(),
        work,
        memory ->
            exporter(
                new GatheredBatch(rows, new Picks(firstRows, groups.count(), false), work, memory),
                finishers,
                memory));
  }

  private DeviceResult.Exporter exporter(
      GatheredBatch firstRows, List<Reductions.Finisher> finishers, Memory memory) {
    Vector[] columns = Vector.allocate(node.schema().types(), memory);
    return (from, count) -> {
      Batch first = firstRows.of(from, count);
      for (int key = 0; key < keyTypes.size(); key++) {
        columns[key] = first.column(node.keys().get(key));
        Order.normalizeFloats(columns[key], 0);
      }
      for (int call = 0; call < finishers.size(); call++) {
        Vector out = columns[keyTypes.size() + call];
        Reductions.Finisher finisher = finishers.get(call);
        out.clear();
        for (int group = from; group < from + count; group++) {
          finisher.append(group, out);
        }
      }
      return Batch.of(count, columns);
    };
  }
}
