package dev.isinglass.storage.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Random;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

class IndexPartsTest {
  @Test
  void moreItemsThanTheHeapHoldsComeOutInOrderEachTime() {
    List<String> items = new Random(1).ints(40_000, 0, 30_000).mapToObj(n -> "é" + n).toList();
    try (OffHeapSorter<String> sorter =
        new OffHeapSorter<>(String::compareTo, (item, out) -> out.text(item), PageInput::text)) {
      items.forEach(sorter::add);
      for (int pass = 0; pass < 2; pass++) {
        assertThat(StreamSupport.stream(sorter.spliterator(), false).toList())
            .isEqualTo(items.stream().sorted().toList());
      }
    }
  }

  @Test
  void intervalsOfEveryTypeAreReadBack() {
    for (Interval interval :
        List.of(
            Interval.point(Double.NaN),
            Interval.of(Double.NEGATIVE_INFINITY, -1e-320, false, true),
            Interval.all(SqlType.INTEGER),
            Interval.point(Long.MIN_VALUE),
            Interval.point(true),
            Interval.onlyNull(SqlType.DATE),
            Interval.of(SqlType.DECIMAL, new BigDecimal("-1e30"), new BigDecimal("0.001")),
            Interval.of(SqlType.DATE, LocalDate.MIN, null),
            Interval.of(SqlType.TIME, null, LocalTime.MAX),
            Interval.of(SqlType.TIMESTAMP, LocalDateTime.MIN, LocalDateTime.MAX),
            Interval.point(SqlType.TIMESTAMP_TZ, Instant.ofEpochSecond(-1, 1)),
            Interval.of(SqlType.VARCHAR, "", "\uD83D\uDE00"),
            Interval.point(SqlType.VARBINARY, new byte[] {-1, 0}))) {
      assertThat(stored(interval)).isEqualTo(interval);
    }
  }

  @Test
  void textThatCannotBeStoredLeavesItsEndOpen() {
    for (String text : List.of("b".repeat(5000), "b\uD83D")) {
      assertThat(stored(Interval.of(SqlType.VARCHAR, "a", text)))
          .isEqualTo(Interval.of(SqlType.VARCHAR, "a", null));
    }
  }

  private static Interval stored(Interval interval) {
    return FileBounds.decode(FileBounds.of(interval).encoded()).whole().values();
  }
}
