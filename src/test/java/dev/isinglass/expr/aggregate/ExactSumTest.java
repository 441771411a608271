package dev.isinglass.expr.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactSumTest {
  private static final DataType WIDE = DataType.decimal(38, 0);

  /// Large values that cancel, split at random between two workers and three groups, so that the
  /// totals on the way exceed every word.
  @ParameterizedTest
  @CsvSource({"63, false", "63, true", "126, false", "126, true"})
  void onlyTheFinalTotalMatters(int bits, boolean average) {
    Random random = new Random(bits);
    DataType type = bits < 64 ? DataType.BIGINT : WIDE;
    for (int round = 0; round < 300; round++) {
      List<BigInteger> values = new ArrayList<>();
      BigInteger total = new BigInteger(1 + random.nextInt(bits), random);
      total = random.nextBoolean() ? total : total.negate();
      values.add(total);
      for (int pair = random.nextInt(20); pair > 0; pair--) {
        values.add(new BigInteger(bits - random.nextInt(3), random));
        values.add(values.getLast().negate());
      }
      Collections.sort(values);
      try (MemoryPool pool = new MemoryPool(1 << 20);
          Memory memory = pool.open()) {
        List<ExactSum> workers =
            List.of(new ExactSum(type, average, memory), new ExactSum(type, average, memory));
        workers.forEach(worker -> worker.grow(4));
        Vector[] row = {new Vector(type, memory)};
        for (BigInteger value : values) {
          row[0].clear();
          Values.append(row[0], bits < 64 ? (Object) value.longValue() : new BigDecimal(value));
          ExactSum worker = workers.get(random.nextInt(2));
          int[] group = {random.nextInt(3)};
          if (group[0] == 0) {
            worker.addToFirst(row, group, 1);
          } else {
            worker.add(row, group, 1);
          }
        }
        ExactSum sum = workers.getFirst();
        Vector[] states = Vector.allocate(sum.stateTypes(), memory);
        workers.getLast().export(0, 4, states);
        sum.merge(states, new int[] {2, 0, 1, 3}, 4);
        sum.combine(1, 0);
        sum.combine(2, 0);
        sum.clear(1, 2);
        Vector out = new Vector(average ? DataType.DOUBLE : WIDE, memory);
        sum.finish(0, 4, out);

        assertThat(Values.get(out, 0))
            .isEqualTo(average ? total.doubleValue() / values.size() : new BigDecimal(total));
        assertThat(out.nullCount()).isEqualTo(3);
      }
    }
  }
}
