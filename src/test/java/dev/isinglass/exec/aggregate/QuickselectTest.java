package dev.isinglass.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class QuickselectTest {
  private static final long[] ENDS = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE - 1, Long.MAX_VALUE};

  @Test
  void findsWhatASortPutsAtARankAndAtTheNext() {
    SplittableRandom random = new SplittableRandom(1);
    try (MemoryPool pool = new MemoryPool(1 << 20);
        Memory memory = pool.open()) {
      Buffer words = memory.buffer(8 * 300);
      for (int round = 0; round < 2000; round++) {
        long[] values = new long[random.nextInt(1, 200)];
        double repeats = round % 3 / 2.0;
        int start = random.nextInt(3);
        for (int i = 0; i < values.length; i++) {
          values[i] =
              random.nextDouble() < repeats ? ENDS[random.nextInt(ENDS.length)] : random.nextLong();
          words.setLong(start + i, values[i]);
        }
        Arrays.sort(values);
        Quickselect ranks = new Quickselect(words, start, start + values.length);
        int rank = random.nextInt(values.length);
        for (int next = rank; next < Math.min(rank + 3, values.length); next++) {
          assertThat(ranks.select(next)).isEqualTo(values[next]);
        }
      }
    }
  }
}
