package dev.isinglass.expr.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NumeralsTest {
  @Test
  void writesWhatTheJdkWrites() {
    Random random = new Random(1);
    List<Long> values = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE));
    for (long power = 1; power > 0 && power <= Long.MAX_VALUE / 10; power *= 10) {
      values.addAll(List.of(power - 1, power, -power, 10 * power));
    }
    for (int n = 0; n < 5000; n++) {
      values.add(random.nextLong() >> random.nextInt(64));
    }
    try (MemoryPool pool = new MemoryPool(1 << 20);
        Memory memory = pool.open()) {
      Buffer out = memory.buffer(64);
      for (long value : values) {
        for (int width : List.of(0, 2, 8, 9, 18)) {
          String digits = BigInteger.valueOf(value).abs().toString();
          int end = Numerals.write(value, width, out, 3);
          assertThat(new String(out.toArray(3, end - 3), StandardCharsets.US_ASCII))
              .isEqualTo(
                  (value < 0 ? "-" : "")
                      + "0".repeat(Math.max(0, width - digits.length()))
                      + digits);
        }
      }
    }
  }
}
