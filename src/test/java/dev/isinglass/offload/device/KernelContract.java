package dev.isinglass.offload.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.isinglass.offload.device.Condition.Column;
import dev.isinglass.offload.device.Condition.Comparison;
import dev.isinglass.offload.device.Reference.Side;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/// Compares each kernel of a device with [Reference].
abstract class KernelContract {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  /// Read as doubles: the zeros, subnormals, infinities and NaN payloads. As longs: the extremes.
  private static final long[] EDGE_BITS = {
    0,
    1,
    2,
    -1,
    Long.MIN_VALUE,
    Long.MIN_VALUE + 1,
    Long.MAX_VALUE,
    0x7FF0_0000_0000_0000L,
    0xFFF0_0000_0000_0000L,
    0x7FF0_0000_0000_0001L,
    0x7FF8_0000_0000_0000L,
    0x3FF0_0000_0000_0000L,
    0xBFF0_0000_0000_0000L,
    0xBFF0_0000_0000_0001L
  };

  private final Random random = new Random(7);

  abstract Device device();

  /// Row counts around the edges of this device's units of work.
  abstract int[] edgeSizes();

  /// A row count that takes many of its largest units.
  abstract int largeSize();

  private int[] sizes() {
    return IntStream.concat(Arrays.stream(edgeSizes()), IntStream.of(largeSize())).toArray();
  }

  private <T> T anyOf(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private KeyShape anyShape() {
    return anyOf(KeyShape.values());
  }

  private boolean @Nullable [] anyValidity(int rows) {
    double absent = new double[] {0, 0.1, 0.1, 0.5, 1}[random.nextInt(5)];
    boolean[] present = new boolean[rows];
    for (int row = 0; row < rows; row++) {
      present[row] = random.nextDouble() >= absent;
    }
    return absent == 0 ? null : present;
  }

  private long[][] keys(int rows, KeyShape... shapes) {
    return Arrays.stream(shapes).map(shape -> shape.words(rows, random)).toArray(long[][]::new);
  }

  /// Every shape at the large size, and some at each edge; with one word and with several.
  private List<long[][]> keyCases() {
    List<long[][]> cases = new ArrayList<>();
    for (KeyShape shape : KeyShape.values()) {
      cases.add(keys(largeSize(), shape));
      cases.add(keys(300, shape, anyShape()));
    }
    cases.add(keys(largeSize(), KeyShape.CONSTANT, KeyShape.FEW_VALUES, KeyShape.SHORT_SPAN));
    cases.add(keys(largeSize(), KeyShape.ONE_HOT_VALUE, KeyShape.CONSTANT, KeyShape.EXTREMES));
    for (int rows : edgeSizes()) {
      cases.add(keys(rows, anyShape()));
      cases.add(keys(rows, anyShape(), anyShape()));
    }
    return cases;
  }

  @Test
  void sortsStably() throws DeviceException {
    for (long[][] keys : keyCases()) {
      checkSort(keys);
    }
  }

  private void checkSort(long[][] keys) throws DeviceException {
    int rows = keys[0].length;
    try (var bench = new Workbench(device())) {
      MemorySegment order = bench.output(4L * rows);
      bench.session.sort(bench.keys(keys), order);
      assertSame(Workbench.ints(order, rows), Reference.sort(keys));
      bench.verify(Kernel.SORT, rows, 0);
    }
  }

  @Test
  void numbersGroupsInOrderOfFirstAppearance() throws DeviceException {
    for (long[][] keys : keyCases()) {
      int rows = keys[0].length;
      try (var bench = new Workbench(device())) {
        MemorySegment firstRows = bench.output(4L * rows);
        Groups groups = bench.session.group(bench.keys(keys), bench.output(4L * rows), firstRows);
        int[] expected = Reference.groupIds(keys);
        assertSame(Workbench.ints(groups.ids(), rows), expected);
        assertSame(Workbench.ints(firstRows, groups.count()), Reference.firstRows(expected));
        bench.verify(Kernel.GROUP, rows, 0);
      }
    }
  }

  @Test
  void reducesWordsExactly() throws DeviceException {
    for (int rows : sizes()) {
      for (int groups : new int[] {1 + random.nextInt(9), 1024 + random.nextInt(2)}) {
        for (Reduction reduction :
            List.of(Reduction.COUNT, Reduction.MIN, Reduction.MAX, Reduction.SUM_LONG)) {
          Reduced reduced =
              reduce(reduction, groups, anyShape().words(rows, random), anyValidity(rows));
          long[] expected =
              reduced.values().stream()
                  .flatMapToLong(values -> Arrays.stream(Reference.reduce(reduction, values)))
                  .toArray();
          assertThat(Workbench.longs(reduced.results()))
              .as("%s of %d rows", reduction, rows)
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void sumsDoublesWithinTheTolerance() throws DeviceException {
    List<DoubleSupplier> sources =
        List.of(
            random::nextGaussian,
            () -> -random.nextDouble(),
            () -> Math.scalb(random.nextGaussian(), random.nextInt(-1080, 1000)),
            () -> random.nextInt(-99, 99) * Double.MIN_VALUE,
            () -> random.nextGaussian() * Double.MIN_NORMAL,
            () -> Double.longBitsToDouble(EDGE_BITS[random.nextInt(EDGE_BITS.length)]));
    for (DoubleSupplier source : sources) {
      for (int groups : new int[] {1, 700, 1500}) {
        checkSum(
            groups, Stream.generate(source::getAsDouble).limit(2100).mapToDouble(x -> x).toArray());
      }
    }
    checkSum(3, random.doubles(largeSize()).toArray());
  }

  @Test
  void sumsSpecialDoublesAsIeeeDoes() throws DeviceException {
    assertThat(sum()).isEqualTo(0.0);
    assertThat(sum(0.1, 0.2)).isEqualTo(0.1 + 0.2);
    assertThat(sum(1.5, -1.5)).isEqualTo(0.0);
    assertThat(sum(Math.nextDown(2.0), Math.ulp(1.0) * 0.75)).isEqualTo(2.0);
    assertThat(sum(Double.MIN_VALUE, Double.MIN_VALUE)).isEqualTo(2 * Double.MIN_VALUE);
    assertThat(sum(Double.MAX_VALUE, 1)).isEqualTo(Double.MAX_VALUE);
    assertThat(sum(-Double.MAX_VALUE, -Double.MAX_VALUE)).isEqualTo(-INFINITY);
    assertThat(sum(1, INFINITY, INFINITY)).isEqualTo(INFINITY);
    assertThat(sum(-INFINITY, 1)).isEqualTo(-INFINITY);
    assertThat(sum(-INFINITY, INFINITY)).isNaN();
    assertThat(sum(1, Double.NaN)).isNaN();
  }

  private double sum(double... values) throws DeviceException {
    return reduce(Reduction.SUM_DOUBLE, 1, bits(values), null).results().toArray(JAVA_DOUBLE)[0];
  }

  private void checkSum(int groups, double[] values) throws DeviceException {
    Reduced reduced =
        reduce(Reduction.SUM_DOUBLE, groups, bits(values), anyValidity(values.length));
    double[] sums = reduced.results().toArray(JAVA_DOUBLE);
    for (int group = 0; group < groups; group++) {
      double[] own =
          reduced.values().get(group).stream().mapToDouble(Double::longBitsToDouble).toArray();
      double expected = Reference.sum(own);
      if (Double.isFinite(expected)) {
        double tolerance = 1e-14 * Arrays.stream(own).map(Math::abs).sum();
        assertThat(sums[group]).isCloseTo(expected, within(tolerance));
      } else {
        assertThat(Double.valueOf(sums[group])).isEqualTo(Double.valueOf(expected));
      }
    }
  }

  private static long[] bits(double[] values) {
    return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
  }

  private record Reduced(MemorySegment results, List<List<Long>> values) {}

  private Reduced reduce(Reduction reduction, int groups, long[] values, boolean[] validity)
      throws DeviceException {
    int[] ids = random.ints(values.length, 0, groups).toArray();
    List<List<Long>> grouped = Stream.<List<Long>>generate(ArrayList::new).limit(groups).toList();
    for (int row = 0; row < ids.length; row++) {
      if (Reference.present(validity, row)) {
        grouped.get(ids[row]).add(values[row]);
      }
    }
    try (var bench = new Workbench(device())) {
      MemorySegment results = bench.output((long) groups * reduction.resultBytes());
      bench.session.reduce(
          reduction,
          new Groups(bench.input(ids), ids.length, groups),
          reduction == Reduction.COUNT ? null : bench.input(values),
          bench.bitmap(validity),
          results);
      bench.verify(Kernel.REDUCE, ids.length, groups);
      return new Reduced(MemorySegment.ofArray(Workbench.longs(results)), grouped);
    }
  }

  @Test
  void matchesInProbeThenBuildOrder() throws DeviceException {
    for (int rows : sizes()) {
      int other = edgeSizes()[random.nextInt(edgeSizes().length)];
      checkMatch(rows, other, KeyShape.REPEATED_WIDE_VALUES);
      checkMatch(other, rows, KeyShape.SHORT_SPAN);
      checkMatch(rows, rows, KeyShape.REPEATED_WIDE_VALUES, KeyShape.FEW_VALUES);
    }
    for (KeyShape shape : KeyShape.values()) {
      checkMatch(90, 70, shape);
    }
  }

  private void checkMatch(int probeRows, int buildRows, KeyShape... shapes) throws DeviceException {
    Side probe = new Side(keys(probeRows, shapes), anyValidity(probeRows), random.nextBoolean());
    Side build = new Side(keys(buildRows, shapes), anyValidity(buildRows), random.nextBoolean());
    int[][] expected = Reference.match(probe, build);
    int pairs = expected[0].length;
    try (var bench = new Workbench(device())) {
      MemorySegment probeTarget = bench.output(4L * pairs);
      MemorySegment buildTarget = bench.output(4L * pairs);
      try (Matches matches = bench.session.match(side(bench, probe), side(bench, build))) {
        assertThat(matches.count()).isEqualTo(pairs);
        matches.write(probeTarget, buildTarget);
      }
      assertSame(Workbench.ints(probeTarget, pairs), expected[0]);
      assertSame(Workbench.ints(buildTarget, pairs), expected[1]);
      bench.verify(Kernel.MATCH, probeRows, buildRows);
    }
  }

  private static MatchSide side(Workbench bench, Side side) throws DeviceException {
    return new MatchSide(
        bench.keys(side.keys()), bench.bitmap(side.validity()), side.keepUnmatched());
  }

  @Test
  void countsABlowUpPast32BitsAndRefusesToWriteIt() throws DeviceException {
    try (var bench = new Workbench(device())) {
      MatchSide side = side(bench, new Side(keys(70_000, KeyShape.CONSTANT), null, false));
      Matches matches = bench.session.match(side, side);
      assertThat(matches.count()).isEqualTo(4_900_000_000L);
      assertThatThrownBy(() -> matches.write(bench.output(4), bench.output(4)))
          .isInstanceOf(DeviceException.class)
          .hasMessageContaining("over the device's limit");
    }
  }

  @Test
  void selectsTheTrueRows() throws DeviceException {
    for (int rows : sizes()) {
      for (int round = 0; round < (rows < 300 ? 12 : 1); round++) {
        try (var bench = new Workbench(device())) {
          checkSelect(bench, anyCondition(bench, rows, 2), rows);
        }
      }
    }
  }

  @Test
  void selectsAtTheDeepestNestingAndRefusesDeeper() throws DeviceException {
    try (var bench = new Workbench(device())) {
      Condition condition = anyCondition(bench, 200, 0);
      for (int depth = 0; depth < Condition.MAX_DEPTH; depth++) {
        List<Condition> operands = List.of(anyCondition(bench, 200, 0), condition);
        condition = depth % 2 == 0 ? new Condition.And(operands) : new Condition.Or(operands);
      }
      checkSelect(bench, condition, 200);
      Condition deeper = new Condition.And(List.of(condition, condition));
      assertThatThrownBy(() -> bench.session.select(deeper, 200, bench.output(800)))
          .isInstanceOf(DeviceException.class)
          .hasMessageContaining("nests deeper");
    }
  }

  private static void checkSelect(Workbench bench, Condition condition, int rows)
      throws DeviceException {
    MemorySegment selected = bench.output(4L * rows);
    int count = bench.session.select(condition, rows, selected);
    assertSame(
        Workbench.ints(selected, count),
        IntStream.range(0, rows)
            .filter(row -> Reference.evaluate(condition, row) == Reference.Truth.TRUE)
            .toArray());
    bench.verify(Kernel.SELECT, rows, 0);
  }

  private Condition anyCondition(Workbench bench, int rows, int depth) throws DeviceException {
    Condition.Type type = anyOf(Condition.Type.values());
    Comparison comparison = anyOf(Comparison.values());
    int kind = random.nextInt(depth == 0 ? 5 : 10);
    List<Condition> operands = new ArrayList<>();
    for (int i = kind < 6 ? 0 : random.nextInt(4); i > 0; i--) {
      operands.add(anyCondition(bench, rows, depth - 1));
    }
    return switch (kind) {
      case 0, 1 ->
          new Condition.CompareColumns(
              column(bench, type, rows), comparison, column(bench, type, rows));
      case 2, 3 -> new Condition.CompareLiteral(column(bench, type, rows), comparison, edgeBits());
      case 4 -> new Condition.IsNull(bench.bitmap(anyValidity(rows)));
      case 5 -> new Condition.Not(anyCondition(bench, rows, depth));
      case 6, 7 -> new Condition.And(operands);
      default -> new Condition.Or(operands);
    };
  }

  private Column column(Workbench bench, Condition.Type type, int rows) throws DeviceException {
    long[] values = new long[rows];
    Arrays.setAll(values, _ -> edgeBits());
    return new Column(type, bench.input(values), bench.bitmap(anyValidity(rows)));
  }

  private long edgeBits() {
    return EDGE_BITS[random.nextInt(EDGE_BITS.length)];
  }

  @Test
  void gathersValuesAndBits() throws DeviceException {
    int sourceRows = 1000;
    for (int count : sizes()) {
      int[] rows = random.ints(count, -1, sourceRows).toArray();
      try (var bench = new Workbench(device())) {
        MemorySegment order = bench.input(rows);
        for (int width = 1; width <= 16; width *= 2) {
          byte[] source = new byte[sourceRows * width];
          random.nextBytes(source);
          byte[] expected = new byte[count * width];
          for (int i = 0; i < count; i++) {
            if (rows[i] != DeviceSession.NO_ROW) {
              System.arraycopy(source, rows[i] * width, expected, i * width, width);
            }
          }
          MemorySegment target = bench.output(expected.length);
          bench.session.gather(
              width, bench.input(MemorySegment.ofArray(source)), order, count, target);
          assertThat(target.toArray(JAVA_BYTE)).as("width %d", width).isEqualTo(expected);
        }
        boolean[] validity = anyValidity(sourceRows);
        boolean[] expected = new boolean[count];
        for (int i = 0; i < count; i++) {
          expected[i] = rows[i] != DeviceSession.NO_ROW && Reference.present(validity, rows[i]);
        }
        MemorySegment target = bench.output(Math.ceilDiv(count, 8));
        bench.session.gatherBits(bench.bitmap(validity), order, count, target);
        assertThat(target.toArray(JAVA_BYTE)).isEqualTo(Workbench.pack(expected));
        bench.verify(Kernel.GATHER, count, 0);
      }
    }
  }

  @Test
  void stopsWhenTheCheckpointThrowsAndStaysUsable() throws DeviceException {
    var cancellation = new CancellationException();
    int[] calls = {0};
    Runnable checkpoint =
        () -> {
          if (++calls[0] == 2) {
            throw cancellation;
          }
        };
    long[][] keys = keys(largeSize(), KeyShape.RANDOM);
    try (DeviceSession session = device().open(checkpoint)) {
      MemorySegment words = session.allocate(8L * largeSize());
      words.copyFrom(MemorySegment.ofArray(keys[0]));
      MemorySegment order = session.allocate(4L * largeSize());
      assertThatThrownBy(() -> session.sort(Keys.of(largeSize(), words), order))
          .isSameAs(cancellation);
      assertThat(calls[0]).isEqualTo(2);
      session.sort(Keys.of(largeSize(), words), order);
      assertSame(Workbench.ints(order, largeSize()), Reference.sort(keys));
    }
  }

  @Test
  void runsSessionsSideBySide() throws Exception {
    List<Callable<Object>> sorts = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      long[][] keys = keys(largeSize() / 4, anyShape());
      sorts.add(
          () -> {
            checkSort(keys);
            return keys;
          });
    }
    try (var pool = Executors.newFixedThreadPool(4)) {
      for (Future<Object> sort : pool.invokeAll(sorts)) {
        sort.get();
      }
    }
  }

  private static void assertSame(int[] actual, int[] expected) {
    assertThat(Arrays.mismatch(actual, expected))
        .as("first difference among %d values", expected.length)
        .isEqualTo(-1);
  }
}
