package dev.isinglass.offload.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetalKernelsTest extends KernelContract {
  @Override
  Device device() {
    return TestDevices.metal();
  }

  @Override
  int[] edgeSizes() {
    return new int[] {0, 1, 2, 31, 32, 33, 255, 256, 257, 513, 4095, 4096, 4097, 8193};
  }

  @Override
  int largeSize() {
    return 18_500;
  }

  /// Past 2^22 items a dispatch is split, and a sort's digit counts take many tiles to scan.
  @Test
  void sortsAndSelectsAcrossSplitDispatches() throws DeviceException {
    int rows = (1 << 22) + 2049;
    try (DeviceSession session = device().open(() -> {})) {
      MemorySegment words = session.allocate(8L * rows).fill((byte) 0);
      MemorySegment output = session.allocate(4L * rows);
      int[] marked = {5, (1 << 22) - 1, 1 << 22, rows - 2};
      for (int row : marked) {
        words.setAtIndex(JAVA_LONG, row, 1);
      }

      var column = new Condition.Column(Condition.Type.LONG, words, null);
      var isOne = new Condition.CompareLiteral(column, Condition.Comparison.EQUAL, 1);
      assertThat(Workbench.ints(output, session.select(isOne, rows, output))).isEqualTo(marked);

      session.sort(Keys.of(rows, words), output);
      IntStream unmarked =
          IntStream.range(0, rows).filter(i -> words.getAtIndex(JAVA_LONG, i) == 0);
      assertThat(output.toArray(JAVA_INT))
          .isEqualTo(IntStream.concat(unmarked, IntStream.of(marked)).toArray());
    }
  }
}
