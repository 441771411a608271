package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Memory;
import dev.isinglass.testing.TestEngine;
import org.junit.jupiter.api.Test;

class MemoryPressureTest {
  @Test
  void aSmallLimitReadsNoFurtherBecauseAnotherQueryFillsTheMemory() {
    try (TestEngine tested =
            new TestEngine(builder -> builder.memoryLimit(128L << 20)).withSampleTables();
        Memory other = tested.engine().memory().open()) {
      other.reserve(100L << 20);
      QueryResult result =
          tested
              .engine()
              .query("SELECT a.id, b.id FROM obs a, obs b WHERE a.id * b.id >= 0 LIMIT 10000");
      assertThat(result.rows()).hasSize(10_000);
      assertThat(result.report().spilledBytes()).isZero();
    }
  }
}
