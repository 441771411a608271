package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.sort.NormalizedKeys;
import dev.isinglass.expr.Expr;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.offload.device.Keys;
import dev.isinglass.offload.device.MatchSide;
import dev.isinglass.offload.device.Matches;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// An equi-join: the device matches keys, and the pairs are gathered.
final class DeviceJoin extends DeviceAlgorithm {
  private final Join node;
  private final List<DataType> keyTypes;

  DeviceJoin(Join node) {
    this.node = node;
    this.keyTypes =
        node.left().schema().select(node.keys().stream().map(Join.Key::left).toList()).types();
  }

  @Override
  public Shape shape() {
    return shape(OffloadDecision.Operator.JOIN, keyTypes);
  }

  @Override
  Shape shape(Batch rows) {
    return withLongText(shape(), node.keys().stream().map(key -> rows.column(key.left())));
  }

  @Override
  public Optional<String> obstacle() {
    if (!Set.of(Join.Type.INNER, Join.Type.LEFT, Join.Type.RIGHT, Join.Type.FULL)
        .contains(node.type())) {
      return Optional.of("the device runs no " + node.type() + " join");
    }
    if (keyTypes.isEmpty()
        || !node.condition().equals(Expr.TRUE)
        || node.keys().stream().anyMatch(Join.Key::nullsEqual)) {
      return Optional.of("the device joins on equal keys alone");
    }
    return keyTypes.stream().anyMatch(type -> type.kind().isFloat())
        ? Optional.of("the device joins on no float key")
        : keyObstacle(keyTypes);
  }

  @Override
  long bytesPerRow() {
    return 2 * NormalizedKeys.mostBytesPerRow(keyTypes) + 32;
  }

  @Override
  Source run(List<RowBuffer> inputs, DeviceWork work) throws DeviceException {
    RowBuffer left = inputs.getFirst();
    RowBuffer right = inputs.getLast();
    Vector[] leftKeys =
        node.keys().stream().map(key -> left.column(key.left())).toArray(Vector[]::new);
    Vector[] rightKeys =
        node.keys().stream().map(key -> right.column(key.right())).toArray(Vector[]::new);
    // Both sides are normalized as one, so that equal keys get equal words.
    Keys keys;
    try (RowBuffer both = new RowBuffer(keyTypes, true, work.scratch())) {
      both.reserve((long) left.size() + right.size());
      both.append(Batch.of(left.size(), leftKeys));
      both.append(Batch.of(right.size(), rightKeys));
      keys =
          work.keys(
              both,
              IntStream.range(0, keyTypes.size())
                  .mapToObj(key -> new SortKey(key, false, false))
                  .toList());
    }
    boolean full = node.type() == Join.Type.FULL;
    MatchSide probe = side(keys, 0, leftKeys, full || node.type() == Join.Type.LEFT, work);
    MatchSide build =
        side(keys, left.size(), rightKeys, full || node.type() == Join.Type.RIGHT, work);
    return work.call(
        Kernel.MATCH,
        left.size(),
        right.size(),
        device -> {
          try (Matches matches = device.match(probe, build)) {
            work.checkRows(matches.count());
            MemorySegment leftRows = work.output(4 * matches.count());
            MemorySegment rightRows = work.output(4 * matches.count());
            matches.write(leftRows, rightRows);
            int count = (int) matches.count();
            Picks lefts = new Picks(leftRows, count, build.keepUnmatched());
            Picks rights = new Picks(rightRows, count, probe.keepUnmatched());
            return new DeviceResult(
                count,
                node.schema().size(),
                work,
                memory ->
                    pairs(
                        new GatheredBatch(left, lefts, work, memory),
                        new GatheredBatch(right, rights, work, memory)));
          }
        });
  }

  private static MatchSide side(
      Keys both, int from, Vector[] columns, boolean keepUnmatched, DeviceWork work)
      throws DeviceException {
    int rows = columns[0].size();
    Vector present = new Vector(DataType.NULL, work.scratch());
    present.reset(rows);
    Arrays.stream(columns).forEach(present::addNullsOf);
    Keys own =
        new Keys(
            both.words().stream().map(word -> word.asSlice(8L * from, 8L * rows)).toList(), rows);
    return new MatchSide(own, work.validity(present), keepUnmatched);
  }

  private DeviceResult.Exporter pairs(GatheredBatch left, GatheredBatch right) {
    int leftWidth = node.left().schema().size();
    Vector[] columns = new Vector[node.schema().size()];
    return (from, count) -> {
      Batch lefts = left.of(from, count);
      Batch rights = right.of(from, count);
      Arrays.setAll(
          columns,
          index -> index < leftWidth ? lefts.column(index) : rights.column(index - leftWidth));
      return Batch.of(count, columns);
    };
  }
}
