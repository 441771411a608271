package dev.isinglass.storage.learned;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.file.LocalFolder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LearningTest {
  private static final Schema COLUMNS =
      Schema.of(new Field("x", DataType.DOUBLE), new Field("word", DataType.VARCHAR));
  private static final FileTime LONG_AGO = FileTime.fromMillis(1_700_000_000_000L);
  private static final Interval UNKNOWN = StoredIntervals.unknown(DataType.DOUBLE);
  private static final Interval LEARNED = Interval.of(1.0, 3.0, true, true);

  @TempDir Path data;
  @TempDir Path state;

  @BeforeEach
  void writeAFileWithoutStatistics() throws IOException {
    write(LONG_AGO, 1.0, Double.NaN, null, 3.0);
  }

  @Test
  void aScanLearnsTheColumnsThatItDecodesForTheNextStart() {
    Table table = open();
    assertThat(interval(table, 0)).isEqualTo(UNKNOWN);
    Folders.rows(table, List.of(0));
    assertThat(interval(table, 0)).isEqualTo(LEARNED);
    assertThat(interval(open(), 0)).isEqualTo(LEARNED);
    assertThat(interval(open(), 1).low()).isNull();
  }

  @Test
  void partsCountOnlyOnceTheyCoverTheBlock() {
    Table table = open();
    for (RowRange part : List.of(new RowRange(0, 2), new RowRange(1, 3), new RowRange(0, 1))) {
      Folders.rows(table, List.of(0), _ -> List.of(part));
      assertThat(interval(table, 0)).isEqualTo(UNKNOWN);
    }
    Folders.rows(table, List.of(0), _ -> List.of(new RowRange(3, 4)));
    assertThat(interval(table, 0)).isEqualTo(LEARNED);
  }

  @Test
  void aColumnThatMissedABatchIsNotLearned() throws IOException {
    write(
        LONG_AGO,
        IntStream.range(0, 3 * Batch.CAPACITY)
            .mapToObj(row -> (double) row)
            .toArray(Double[]::new));
    Table table = open();
    RowGroup block = Folders.rowGroups(table).getFirst();
    try (MemoryPool pool = new MemoryPool(16 << 20);
        Memory memory = pool.open();
        TableReader reader = table.reader(List.of(0), memory)) {
      reader.open(
          Folders.tasks(table, List.of(0)).getFirst(), List.of(new RowRange(0, block.rows())));
      reader.next();
      for (Batch batch; (batch = reader.next()) != null; ) {
        batch.column(0);
      }
    }
    assertThat(interval(table, 0)).isEqualTo(UNKNOWN);
  }

  @Test
  void longTextIsBoundedByItsStart() {
    StatisticsCheck.pagesChecked(open());
    Interval words = interval(open(), 1);
    assertThat(words.low()).isEqualTo("a" + "é".repeat(31));
    assertThat(words.high()).isEqualTo("b");
  }

  @Test
  void aChangedFileIsLearnedAgain() throws IOException {
    Folders.rows(open());
    write(FileTime.fromMillis(LONG_AGO.toMillis() + 1), 5.0, Double.NaN, null, 7.0);
    assertThat(interval(open(), 0)).isEqualTo(UNKNOWN);
    assertThat(entries()).isEmpty();
  }

  @Test
  void aDamagedEntryIsRebuilt() throws IOException {
    Folders.rows(open(), List.of(0));
    Path entry = entries().getFirst();
    byte[] sound = Files.readAllBytes(entry);
    for (int at = 0; at < sound.length; at += 3) {
      byte[] flipped = sound.clone();
      flipped[at] ^= 1;
      Files.write(entry, at % 2 == 0 ? flipped : Arrays.copyOf(sound, at));
      assertThat(interval(open(), 0)).isEqualTo(UNKNOWN);
    }
    Folders.rows(open(), List.of(0));
    assertThat(entry).hasBinaryContent(sound);
  }

  @Test
  void anUnwritableStateFolderCostsOnlySpeed() throws IOException {
    Files.writeString(state.resolve("statistics"), "in the way");
    Table table = open();
    assertThat(Folders.rows(table)).hasSize(4);
    assertThat(interval(table, 0)).isEqualTo(LEARNED);
  }

  @Test
  void theStoreStaysWithinItsLimitAndTellsOptionsApart() throws IOException {
    StoredFile file = (StoredFile) LocalFolder.root(data, null).list(_ -> true).getFirst();
    LearnedStore store = new LearnedStore(state, 8 * 4096);
    IntFunction<LearnedStore.Key> key =
        skip -> new LearnedStore.Key(file, "csv", Map.of("skip", String.valueOf(skip)));
    for (int skip = 0; skip < 30; skip++) {
      int value = skip;
      store.save(key.apply(skip), out -> out.writeInt(value));
      assertThat(entries()).hasSizeBetween(1, 8);
    }
    assertThat(store.load(key.apply(29), DataInput::readInt)).contains(29);
    assertThat(store.load(key.apply(30), DataInput::readInt)).isEmpty();
  }

  @Test
  void aCsvFileIsNotReadAgainAfterARestart() throws IOException {
    Files.delete(data.resolve("t.parquet"));
    Path file = data.resolve("t.csv");
    Files.setLastModifiedTime(Files.writeString(file, "x;day\n1,5;2024-01-02\n"), LONG_AGO);
    List<List<Object>> rows = Folders.rows(open());
    assertThat(Folders.rows(open())).isEqualTo(rows);
    // Only an edit that keeps the size and the time can show where the bounds came from.
    Files.setLastModifiedTime(Files.writeString(file, "x;day\n2,5;2024-01-02\n"), LONG_AGO);
    assertThat(interval(open(), 0)).isEqualTo(Interval.point(1.5));
    Files.setLastModifiedTime(file, FileTime.fromMillis(LONG_AGO.toMillis() + 1));
    assertThat(interval(open(), 0)).isEqualTo(Interval.point(2.5));
  }

  private void write(FileTime modified, Double... values) throws IOException {
    Path file = data.resolve("t.parquet");
    Files.deleteIfExists(file);
    ParquetFixtures.write(
        file,
        COLUMNS,
        WriterOptions.DEFAULT.withStatistics(false),
        Arrays.stream(values).map(x -> ParquetFixtures.row(x, "a" + "é".repeat(50))).toList());
    Files.setLastModifiedTime(file, modified);
  }

  /// As after a restart.
  private Table open() {
    return new TableCatalog(data, CatalogSettings.DEFAULT.withStateFolder(state))
        .snapshot(false)
        .find("t")
        .orElseThrow();
  }

  private static Interval interval(Table table, int column) {
    return Folders.file(Folders.again(table), 0).interval(column);
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> entries = Files.list(state.resolve("statistics"))) {
      return entries.toList();
    }
  }
}
