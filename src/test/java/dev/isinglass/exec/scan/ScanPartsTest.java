package dev.isinglass.exec.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.prune.Pruner;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ScanPartsTest {
  private record Rows(long rows) implements RowGroup {
    @Override
    public Interval interval(int column) {
      return Interval.all(SqlType.BIGINT);
    }

    @Override
    public List<Page> pages(int column) {
      return List.of();
    }

    @Override
    public boolean mightContain(int column, Object value) {
      return true;
    }
  }

  private static List<Pruner.Survivor> groups(long... sizes) {
    return LongStream.of(sizes)
        .mapToObj(rows -> new Pruner.Survivor(0, new Rows(rows), new BitSet()))
        .toList();
  }

  @Test
  void aLargeRowGroupIsCutOnlyForIdleWorkers() {
    assertThat(Split.of(groups(1_000_001, 10), 4))
        .containsExactly(
            new Split(0, new RowRange(0, 500_001)),
            new Split(0, new RowRange(500_001, 1_000_001)),
            new Split(1, new RowRange(0, 10)));
    assertThat(Split.of(groups(1_000_001, 10), 2)).hasSize(2);
  }

  @Test
  void aSplitReadsItsShareOfTheRanges() {
    List<RowRange> ranges =
        List.of(new RowRange(0, 10), new RowRange(12, 15), new RowRange(18, 30));
    assertThat(new Split(0, new RowRange(10, 20)).within(ranges))
        .containsExactly(new RowRange(12, 15), new RowRange(18, 20));
  }

  @Test
  void aSieveRestsOnlyWhileItKeepsNearlyEverything() {
    for (int kept : new int[] {Batch.CAPACITY, 10}) {
      AtomicInteger calls = new AtomicInteger();
      OptionalSieve sieve = new OptionalSieve((_, _, _) -> calls.incrementAndGet() > 0 ? kept : 0);
      for (int batch = 0; batch < 1000; batch++) {
        assertThat(sieve.retain(Batch.of(Batch.CAPACITY), new int[0], Batch.CAPACITY))
            .isEqualTo(kept);
      }
      assertThat(calls.get()).isBetween(kept == 10 ? 1000 : 8, kept == 10 ? 1000 : 50);
    }
  }
}
