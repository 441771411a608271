package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.SampleRows;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A damaged file gives an answer or `BAD_FILE`: never a hang, a crash or a huge allocation.
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MutationTest {
  private static final int MUTANTS = Integer.getInteger("mutants", 400);
  private static final long MOST_HEAP = 64 << 20;

  @TempDir Path folder;

  @Test
  void ofFilesWrittenHere() throws IOException {
    WriterOptions options =
        WriterOptions.DEFAULT.withRowGroupRows(40).withPageRows(15).withBloomColumns("c5", "c20");
    List<List<Object>> rows = SampleRows.rows(SampleRows.SCHEMA, 60, 4);
    mutate(ParquetFixtures.write(folder.resolve("t.parquet"), SampleRows.SCHEMA, options, rows));
  }

  /// DuckDB writes no checksums, so the damage reaches the codecs and the decoders.
  @ParameterizedTest
  @CsvSource({
    "uncompressed,V1",
    "uncompressed,V2",
    "snappy,V2",
    "zstd,V1",
    "lz4_raw,V1",
    "brotli,V1",
    "gzip,V1"
  })
  void ofFilesWithoutChecksums(String codec, String version) throws IOException, SQLException {
    Path file = folder.resolve("t.parquet");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          """
          COPY (SELECT i * i, i / 3, nullif(i % 3, 0)::TINYINT, 'é' || i, 'w' || nullif(i % 4, 0), i % 2 = 0,
            i::DECIMAL(30, 2), [i, NULL][1 : i % 3], {'m': MAP {i: 'v'}} FROM range(90) t(i))
          """
              + "TO '%s' (COMPRESSION %s, PARQUET_VERSION %s)".formatted(file, codec, version));
    }
    mutate(file);
  }

  private void mutate(Path file) throws IOException {
    byte[] original = Files.readAllBytes(file);
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    TableCatalog catalog = new TableCatalog(folder, new CatalogSettings(List.of(), 0, null));
    read(catalog);
    int refused = 0;
    for (int seed = 0; seed < MUTANTS; seed++) {
      Files.write(file, mutant(original, new SplittableRandom(seed)));
      long heap = threads.getCurrentThreadAllocatedBytes();
      try {
        read(catalog);
      } catch (IsinglassException failure) {
        refused++;
        assertThat(failure.code()).as("seed %d: %s", seed, failure).isEqualTo(ErrorCode.BAD_FILE);
        assertThat(failure.detail()).contains("t.parquet");
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - heap)
          .as("seed %d", seed)
          .isLessThan(MOST_HEAP);
    }
    assertThat(refused).isBetween(MUTANTS / 10, MUTANTS - 1);
  }

  private static void read(TableCatalog catalog) {
    Table table = catalog.snapshot(false).find("t").orElseThrow();
    Folders.rows(table);
    Folders.rows(
        table,
        Folders.visibleColumns(table),
        group -> List.of(new RowRange(group.rows() / 2, group.rows())));
    for (int column : Folders.visibleColumns(table)) {
      table.distinctValues(column);
      for (RowGroup group : Folders.rowGroups(table)) {
        group.pages(column);
        Interval values = group.interval(column);
        if (values.hasValues() && values.low() != null) {
          group.mightContain(column, values.low());
        }
      }
    }
  }

  private static byte[] mutant(byte[] original, SplittableRandom random) {
    byte[] bytes = original.clone();
    for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
      int at = random.nextInt(bytes.length - 8);
      switch (random.nextInt(6)) {
        case 0, 1 -> bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(8));
        case 2 -> bytes[at] = (byte) random.nextInt();
        case 3 -> Arrays.fill(bytes, at, at + 1 + random.nextInt(8), (byte) -random.nextInt(2));
        // The largest 32-bit varint, as a length or a count.
        case 4 -> System.arraycopy(new byte[] {-2, -1, -1, -1, 15}, 0, bytes, at, 5);
        default ->
            System.arraycopy(original, at + 1, bytes, at, Math.min(40, bytes.length - 9 - at));
      }
    }
    return bytes;
  }
}
