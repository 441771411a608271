package dev.isinglass.exec.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTableTest {
  /// Keys start close together, so that a window is placed, and then stray from it.
  @Test
  void numbersKeysAsAMapDoes() {
    SplittableRandom random = new SplittableRandom(1);
    for (long centre : new long[] {0, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 40}) {
      try (MemoryPool pool = new MemoryPool(1 << 28);
          Memory memory = pool.open()) {
        KeyTable table = new KeyTable(List.of(DataType.BIGINT), memory);
        Map<Long, Integer> expected = new HashMap<>();
        Vector[] keys = {new Vector(DataType.BIGINT, memory)};
        int[] ids = new int[Batch.CAPACITY];
        for (long spread = 500; spread < 1L << 40; spread *= 3) {
          keys[0].clear();
          for (int row = 0; row < ids.length; row++) {
            Values.append(
                keys[0],
                random.nextInt(50) == 0 ? null : centre + random.nextLong(-spread, spread));
          }
          table.finder(memory).find(keys, ids.length, ids);
          assertThat(ids)
              .isEqualTo(
                  IntStream.range(0, ids.length)
                      .map(row -> expected.getOrDefault((Long) Values.get(keys[0], row), -1))
                      .toArray());
          table.insert(keys, ids.length, ids);
          table.reserve(spread > 100_000 ? 70_000 : 0);
          assertThat(ids)
              .isEqualTo(
                  IntStream.range(0, ids.length)
                      .map(
                          row ->
                              expected.computeIfAbsent(
                                  (Long) Values.get(keys[0], row), _ -> expected.size()))
                      .toArray());
        }
        assertThat(table.size()).isEqualTo(expected.size());
      }
    }
  }

  /// The window follows keys that rise or fall, across the ends of the range too.
  @ParameterizedTest
  @ValueSource(longs = {1, -1, 5, -5, 1000})
  void followsKeysThatMoveOn(long step) {
    try (MemoryPool pool = new MemoryPool(1 << 28);
        Memory memory = pool.open()) {
      KeyTable table = new KeyTable(List.of(DataType.BIGINT), memory);
      Vector[] keys = {new Vector(DataType.BIGINT, memory)};
      int[] ids = new int[Batch.CAPACITY];
      for (int pass = 0; pass < 2; pass++) {
        for (int from = 0; from < 200_000; from += ids.length) {
          keys[0].reset(ids.length);
          for (int row = 0; row < ids.length; row++) {
            keys[0].values().setLong(row, Long.MAX_VALUE + step * (from + row - 70_000));
          }
          table.insert(keys, ids.length, ids);
          assertThat(ids).isEqualTo(IntStream.range(from, from + ids.length).toArray());
        }
      }
    }
  }
}
