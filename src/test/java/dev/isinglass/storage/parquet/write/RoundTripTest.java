package dev.isinglass.storage.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
  private static final Schema SCHEMA = SampleRows.SCHEMA;
  private static final List<List<Object>> ROWS = SampleRows.rows(SCHEMA, 6_000, 1);

  @TempDir Path folder;

  static Stream<WriterOptions> layouts() {
    WriterOptions options = WriterOptions.DEFAULT;
    return Stream.of(
        options.withBloomColumns(SCHEMA.names().toArray(String[]::new)),
        options
            .withRowGroupRows(1_700)
            .withPageRows(97)
            .withCompression(WriterOptions.Compression.ZSTD),
        options
            .withPageRows(1_000)
            .withDictionary(false)
            .withCompression(WriterOptions.Compression.UNCOMPRESSED));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void everyTypeComesBackAndLiesWithinItsStatistics(WriterOptions options) {
    Table table = write(options);

    assertThat(table.schema().select(Folders.visibleColumns(table))).isEqualTo(SCHEMA);
    assertThat(Folders.rows(table)).isEqualTo(Folders.comparable(ROWS));
    assertThat(StatisticsCheck.pagesChecked(table)).isPositive();
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void rangesAndColumnsThatAreAskedForNowAndThenStayInStep(WriterOptions options) {
    Table table = write(options);
    Random random = new Random(2);
    try (MemoryPool pool = new MemoryPool(64 << 20);
        Memory memory = pool.open();
        TableReader reader = table.reader(Folders.visibleColumns(table), memory)) {
      int base = 0;
      for (ScanTask group : Folders.tasks(table, Folders.visibleColumns(table))) {
        List<RowRange> ranges = new ArrayList<>();
        for (long from = random.nextInt(50); from < group.rows(); ) {
          ranges.add(new RowRange(from, Math.min(group.rows(), from + random.nextInt(300))));
          from = ranges.getLast().to() + random.nextInt(300);
        }
        Iterator<Long> wanted =
            ranges.stream().flatMap(r -> LongStream.range(r.from(), r.to()).boxed()).iterator();
        reader.open(group, ranges);
        for (Batch batch; (batch = reader.next()) != null; ) {
          int[] asked = random.ints(10, 0, SCHEMA.size()).toArray();
          for (int row = 0; row < batch.size(); row++) {
            List<Object> expected = ROWS.get(base + wanted.next().intValue());
            for (int column : asked) {
              assertThat(Folders.comparable(Values.get(batch.column(column), row)))
                  .isEqualTo(Folders.comparable(expected.get(column)));
            }
          }
        }
        assertThat(wanted.hasNext()).isFalse();
        base += (int) group.rows();
      }
    }
  }

  @Test
  void namesThatRepeatOnlyAcrossPagesGetADictionary() throws IOException {
    List<List<Object>> rows =
        new Random(4)
            .ints(40_000, 0, 3000)
            .mapToObj(name -> ParquetFixtures.row("a platform named " + name))
            .toList();
    Path file =
        ParquetFixtures.write(
            folder.resolve("t.parquet"),
            Schema.of(new Field("name", DataType.VARCHAR)),
            WriterOptions.DEFAULT
                .withPageRows(500)
                .withCompression(WriterOptions.Compression.UNCOMPRESSED),
            rows);

    assertThat(Files.size(file)).isLessThan(5L * rows.size());
    assertThat(Folders.rows(Folders.parquet(file))).isEqualTo(rows);
  }

  @Test
  void anEmptyFileKeepsItsSchema() {
    Table table =
        Folders.parquet(ParquetFixtures.write(folder.resolve("t.parquet"), SCHEMA, 10, List.of()));

    assertThat(table.schema().select(Folders.visibleColumns(table))).isEqualTo(SCHEMA);
    assertThat(Folders.rows(table)).isEmpty();
  }

  @Test
  void aFileThatWasNotFinishedCannotBeRead() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryPool pool = new MemoryPool(1 << 20);
        Memory memory = pool.open()) {
      Vector numbers = new Vector(DataType.BIGINT, memory);
      new Random(3).longs(40_000).forEach(number -> Values.append(numbers, number));
      new ParquetWriter(
              Schema.of(new Field("n", DataType.BIGINT)),
              bytes,
              WriterOptions.DEFAULT.withRowGroupRows(10_000))
          .write(Batch.of(numbers.size(), numbers));
    }
    Path file = Files.write(folder.resolve("t.parquet"), bytes.toByteArray());

    assertThat(bytes.size()).isGreaterThan(200_000);
    assertThatThrownBy(() -> Folders.parquet(file)).hasMessageContaining("Parquet footer");
  }

  private Table write(WriterOptions options) {
    return Folders.parquet(
        ParquetFixtures.write(folder.resolve("t.parquet"), SCHEMA, options, ROWS));
  }
}
