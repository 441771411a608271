package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageCacheTest {
  @TempDir Path data;
  @TempDir Path state;

  @Test
  void keptPagesNeverOutliveTheirFile() throws IOException {
    try (Engine engine = Engine.builder(data, state).build()) {
      for (long version = 0; version < 3; version++) {
        long base = version;
        Path file =
            ParquetFixtures.write(
                data.resolve("t.parquet"),
                Schema.of(new Field("n", DataType.BIGINT)),
                WriterOptions.DEFAULT,
                IntStream.range(0, 50_000).mapToObj(n -> List.of(base + n)).toList());
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_700_000_000_000L + version));
        Set<Long> bytesRead = new HashSet<>();
        for (int run = 0; run < 4; run++) {
          QueryResult result = engine.query("SELECT sum(n) FROM t");
          assertThat(result.rows()).containsExactly(List.of(50_000 * base + 49_999L * 25_000));
          bytesRead.add(result.report().bytesRead());
        }
        assertThat(bytesRead).hasSize(1);
      }
    }
  }
}
