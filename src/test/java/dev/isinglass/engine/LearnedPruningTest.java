package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LearnedPruningTest {
  private static final FileTime LONG_AGO = FileTime.fromMillis(1_700_000_000_000L);

  @TempDir Path data;
  @TempDir Path state;

  @Test
  void csvBlocksArePrunedFromTheFirstQuery() throws IOException {
    String text =
        IntStream.range(0, 70_000)
            .mapToObj(id -> id + "\n")
            .collect(Collectors.joining("", "id\n", ""));
    Files.writeString(data.resolve("t.csv"), text);
    assertThat(blocksRead("SELECT id FROM t WHERE id + 1 = 40000", 39_999L)).isEqualTo(1);
  }

  @Test
  void arrowBatchesArePrunedFromTheSecond() throws IOException {
    Path fixture = Path.of("src/test/resources/arrow/dictionaries.arrows");
    Files.setLastModifiedTime(Files.copy(fixture, data.resolve("t.arrows")), LONG_AGO);
    assertThat(blocksRead("SELECT word FROM t WHERE word > 'b'", "c")).isEqualTo(3);
    assertThat(blocksRead("SELECT word FROM t WHERE word > 'b'", "c")).isEqualTo(1);
  }

  @Test
  void aDescendingTopKSkipsRowGroupsOnceTheyAreKnownToHoldNoNaN() throws IOException {
    Path file =
        ParquetFixtures.write(
            data.resolve("t.parquet"),
            Schema.of(new Field("x", DataType.DOUBLE)),
            WriterOptions.DEFAULT.withStatistics(false).withRowGroupRows(10),
            IntStream.range(0, 100).mapToObj(x -> List.of((double) x)).toList());
    Files.setLastModifiedTime(file, LONG_AGO);
    assertThat(blocksRead("SELECT x FROM t ORDER BY x DESC LIMIT 1", 99.0)).isEqualTo(10);
    assertThat(blocksRead("SELECT x FROM t ORDER BY x DESC LIMIT 1", 99.0)).isEqualTo(1);
  }

  /// Each query has an engine of its own, so what it knows came through the state folder.
  private long blocksRead(String sql, Object answer) {
    try (Engine engine = Engine.builder(data, state).threads(1).build()) {
      QueryResult result = engine.query(sql);
      assertThat(result.rows()).containsExactly(List.of(answer));
      return result.report().scans().getFirst().rowGroups().read();
    }
  }
}
