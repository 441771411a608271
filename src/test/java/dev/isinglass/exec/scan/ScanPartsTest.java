package dev.isinglass.exec.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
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

  private record Groups(List<Long> sizes) implements ScanPlan {
    @Override
    public int size() {
      return sizes.size();
    }

    @Override
    public Survivor survivor(int number) {
      return new Survivor(0, new Rows(sizes.get(number)), new BitSet());
    }

    @Override
    public ScanTask task(int number) {
      throw new UnsupportedOperationException("There are no files to read");
    }

    @Override
    public BitSet undecided() {
      return new BitSet();
    }

    @Override
    public boolean anyPruned() {
      return false;
    }

    @Override
    public Optional<IsinglassException> damage() {
      return Optional.empty();
    }
  }

  @Test
  void aLargeRowGroupIsCutOnlyForIdleWorkers() {
    ScanPlan plan = new Groups(List.of(1_000_001L, 10L));
    Splits splits = new Splits(plan, 4, List.of(1, 0));
    assertThat(IntStream.range(0, splits.size()).mapToObj(splits::get).map(Split::rows))
        .containsExactly(
            new RowRange(0, 500_001), new RowRange(500_001, 1_000_001), new RowRange(0, 10));
    assertThat(IntStream.range(0, 3).map(splits::toVisit)).containsExactly(2, 0, 1);
    assertThat(new Splits(plan, 2, List.of()).size()).isEqualTo(2);
  }

  @Test
  void leadersAreVisitedFirstAndTheRestInOrder() {
    Splits splits = new Splits(new Groups(Collections.nCopies(7, 10L)), 2, List.of(4, 0, 3));
    assertThat(IntStream.range(0, 7).map(splits::toVisit)).containsExactly(4, 0, 3, 1, 2, 5, 6);
  }

  @Test
  void aSplitReadsItsShareOfTheRanges() {
    List<RowRange> ranges =
        List.of(new RowRange(0, 10), new RowRange(12, 15), new RowRange(18, 30));
    assertThat(
            new Split(0, new Groups(List.of(30L)).survivor(0), new RowRange(10, 20)).within(ranges))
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
