package dev.isinglass.offload.operator;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.aggregate.ExactTotals;
import dev.isinglass.exec.sort.NormalizedKeys;
import dev.isinglass.expr.AggregateFunction;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Groups;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.offload.device.Keys;
import dev.isinglass.offload.device.Reduction;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A hash aggregate, its partial and final steps as one: keys to group ids, then a reduction by
/// group for each call.
final class DeviceAggregate extends DeviceAlgorithm {
  /// Appends one group's result.
  @FunctionalInterface
  private interface Finisher {
    void append(long group, Vector out);
  }

  private final Aggregate node;
  private final List<DataType> keyTypes;

  DeviceAggregate(Aggregate node) {
    this.node = node;
    this.keyTypes = node.input().schema().select(node.keys()).types();
  }

  @Override
  public Shape shape() {
    return shape(OffloadDecision.Operator.AGGREGATE, keyTypes);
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
    String name = call.function().name().toLowerCase(Locale.ROOT);
    if (call.distinct() || call.filter() >= 0 || call.args().size() > 1) {
      return Optional.of(
          "the device runs no " + name + " with DISTINCT, FILTER or several arguments");
    }
    return switch (call.function()) {
      case COUNT -> Optional.empty();
      case SUM, AVG, MIN, MAX -> {
        DataType type = node.input().schema().type(call.args().getFirst());
        yield type.layout().isFixed() && type.layout().width() <= 8
            ? Optional.empty()
            : Optional.of("the device runs no " + name + " of " + type);
      }
      default -> Optional.of("the device runs no " + name);
    };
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
    List<Finisher> finishers = new ArrayList<>();
    for (AggregateCall call : node.calls()) {
      finishers.add(
          reductions.of(
              call.function(), call.args().isEmpty() ? null : rows.column(call.args().getFirst())));
    }
    return new DeviceResult(
        groups.count(),
        node.schema().size(),
        work,
        memory -> exporter(new GatheredBatch(rows, firstRows, work, memory), finishers, memory));
  }

  private DeviceResult.Exporter exporter(
      GatheredBatch firstRows, List<Finisher> finishers, Memory memory) {
    Vector[] columns = Vector.allocate(node.schema().types(), memory);
    return (from, count) -> {
      Batch first = firstRows.of(from, count);
      for (int key = 0; key < keyTypes.size(); key++) {
        columns[key] = first.column(node.keys().get(key));
        Order.normalizeFloats(columns[key], 0);
      }
      for (int call = 0; call < finishers.size(); call++) {
        Vector out = columns[keyTypes.size() + call];
        Finisher finisher = finishers.get(call);
        out.clear();
        for (int group = from; group < from + count; group++) {
          finisher.append(group, out);
        }
      }
      return Batch.of(count, columns);
    };
  }

  /// Runs the reductions that the calls need, counting each set of present rows once.
  private static final class Reductions {
    private final Groups groups;
    private final DeviceWork work;
    private final Map<Optional<Vector>, MemorySegment> counts = new HashMap<>();

    Reductions(Groups groups, DeviceWork work) {
      this.groups = groups;
      this.work = work;
    }

    Finisher of(AggregateFunction function, @Nullable Vector arg) throws DeviceException {
      MemorySegment present = count(arg);
      if (arg == null || function == AggregateFunction.COUNT) {
        return (group, out) ->
            out.values().setLong(out.extend(1), present.getAtIndex(JAVA_LONG, group));
      }
      Finisher value =
          function == AggregateFunction.MIN || function == AggregateFunction.MAX
              ? extreme(function, arg)
              : total(function, arg, present);
      return (group, out) -> {
        if (present.getAtIndex(JAVA_LONG, group) == 0) {
          out.appendNull();
        } else {
          value.append(group, out);
        }
      };
    }

    private MemorySegment count(@Nullable Vector arg) throws DeviceException {
      Optional<Vector> nulls = Optional.ofNullable(arg).filter(Vector::mayHaveNulls);
      MemorySegment result = counts.get(nulls);
      if (result == null) {
        result = reduce(Reduction.COUNT, null, arg);
        counts.put(nulls, result);
      }
      return result;
    }

    private Finisher extreme(AggregateFunction function, Vector arg) throws DeviceException {
      MemorySegment words = work.input(8L * arg.size());
      work.workers()
          .forEachRange(
              arg.size(),
              () -> {
                long[] scratch = new long[Batch.CAPACITY];
                return (from, count) -> {
                  Order.words(arg, 0, from, count, scratch);
                  MemorySegment.copy(scratch, 0, words, JAVA_LONG, 8L * from, count);
                };
              });
      MemorySegment best =
          reduce(function == AggregateFunction.MIN ? Reduction.MIN : Reduction.MAX, words, arg);
      return (group, out) -> Order.appendWord(out, best.getAtIndex(JAVA_LONG, group));
    }

    private Finisher total(AggregateFunction function, Vector arg, MemorySegment present)
        throws DeviceException {
      boolean average = function == AggregateFunction.AVG;
      if (arg.type().kind().isFloat()) {
        MemorySegment sums = reduce(Reduction.SUM_DOUBLE, work.widened(arg), arg);
        return (group, out) ->
            out.values()
                .setDouble(
                    out.extend(1),
                    sums.getAtIndex(JAVA_DOUBLE, group)
                        / (average ? present.getAtIndex(JAVA_LONG, group) : 1));
      }
      MemorySegment sums = reduce(Reduction.SUM_LONG, work.widened(arg), arg);
      int scale = arg.type().scale();
      return (group, out) -> {
        long low = sums.getAtIndex(JAVA_LONG, 2 * group);
        long high = sums.getAtIndex(JAVA_LONG, 2 * group + 1);
        long count = present.getAtIndex(JAVA_LONG, group);
        if (high == low >> 63) {
          ExactTotals.append(low, count, scale, average, out);
        } else {
          ExactTotals.append(Values.wide(high, low), count, scale, average, out);
        }
      };
    }

    private MemorySegment reduce(
        Reduction reduction, @Nullable MemorySegment values, @Nullable Vector arg)
        throws DeviceException {
      MemorySegment validity = arg == null ? null : work.validity(arg);
      MemorySegment results = work.output((long) reduction.resultBytes() * groups.count());
      work.run(
          Kernel.REDUCE,
          groups.rows(),
          groups.count(),
          device -> device.reduce(reduction, groups, values, validity, results));
      return results;
    }
  }
}
