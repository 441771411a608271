package dev.isinglass.storage.parquet;

import static dev.isinglass.storage.parquet.write.ParquetFixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanTest {
  private static final Schema TEXT = Schema.of(new Field("s", DataType.VARCHAR));
  private static final Schema PAIR =
      Schema.of(new Field("a", DataType.BIGINT), new Field("b", DataType.BIGINT));
  private static final WriterOptions ONE_GROUP =
      WriterOptions.DEFAULT.withRowGroupRows(Integer.MAX_VALUE);

  @TempDir Path folder;
  private final MemoryPool pool = new MemoryPool(64 << 20);
  private final Memory memory = pool.open();

  @AfterEach
  void free() {
    memory.close();
    pool.close();
  }

  @Test
  void whatIsNotAskedForIsNotRead() {
    Table table = Folders.parquet(pairs("t", 200_000, 1));
    long all = bytesRead(table, new RowRange(0, 200_000), 2);

    assertThat(all).isGreaterThan(3_200_000);
    assertThat(bytesRead(table, new RowRange(0, 200_000), 0)).isZero();
    assertThat(bytesRead(table, new RowRange(0, 200_000), 1)).isLessThan(all * 6 / 10);
    assertThat(bytesRead(table, new RowRange(150_000, 150_010), 2)).isLessThan(all / 10);
    assertThat(memory.peak()).as("memory for one large row group").isLessThan(1_000_000);
  }

  @Test
  void stringsStayCodesUntilTheWriterGivesUpOnItsDictionary() {
    List<List<Object>> rows =
        IntStream.range(0, 9_000)
            .mapToObj(i -> row(i % 9 == 0 ? null : i < 5_000 ? "w" + i % 7 : "x".repeat(100) + i))
            .toList();
    Table table = Folders.parquet(Path.of("src/test/resources/writers/fallback.parquet"));
    List<Boolean> coded = new ArrayList<>();
    scan(table, batch -> coded.add(batch.column(0).dictionary() != null));

    assertThat(coded).startsWith(true).endsWith(false);
    assertThat(Folders.rows(table)).isEqualTo(rows);
  }

  @Test
  void batchesOfHugeStringsAreCappedByBytes() {
    String huge = "x".repeat(200_000);
    // The average row is small, and hides the stretch of large ones.
    List<List<Object>> skewed =
        IntStream.range(0, 40_000)
            .mapToObj(i -> row(i >= 30_000 && i < 30_150 ? huge + i : "" + i))
            .toList();
    List<List<Object>> repeated = Collections.nCopies(300, row(huge));
    for (List<List<Object>> rows : List.of(skewed, repeated)) {
      Table table = Folders.parquet(write(TEXT, ONE_GROUP.withPageRows(10), rows));
      AtomicInteger seen = new AtomicInteger();
      scan(
          table,
          batch -> {
            Vector text = batch.column(0);
            seen.addAndGet(batch.size());
            assertThat(
                    IntStream.range(0, batch.size())
                        .mapToLong(i -> text.end(i) - text.start(i))
                        .sum())
                .isLessThan(5 << 20);
          });
      assertThat(seen).hasValue(rows.size());
    }
  }

  @Test
  void aPageThatFailsItsChecksumIsRefused() throws IOException {
    Path file = pairs("t", 1_000, 1);
    byte[] bytes = Files.readAllBytes(file);
    bytes[500] ^= 1;
    Table table = Folders.parquet(Files.write(file, bytes));

    assertThatThrownBy(() -> Folders.rows(table))
        .hasMessage("Cannot read t.parquet: column a has a page that does not match its checksum");
    assertThat(Folders.rows(table, List.of(1))).hasSize(1_000);
  }

  @Test
  void aFileThatChangesInMidScanIsNeverMixed() throws IOException {
    for (boolean inPlace : new boolean[] {true, false}) {
      Path file = Files.setLastModifiedTime(pairs("t", 100_000, 1), FileTime.fromMillis(1));
      Path other = Files.setLastModifiedTime(pairs("other", 100_000, 2), FileTime.fromMillis(1));
      try (TableReader reader = open(Folders.parquet(file), new RowRange(0, 100_000))) {
        reader.next().column(0);
        if (inPlace) {
          Files.write(file, Files.readAllBytes(other));
        } else {
          Files.move(other, file, StandardCopyOption.ATOMIC_MOVE);
        }
        assertThatThrownBy(() -> reader.next().column(1))
            .hasMessageContaining("t.parquet: it changed");
      }
    }
  }

  @Test
  void anInterruptIsKeptButDoesNotSpoilTheFile() {
    Table table = Folders.parquet(pairs("t", 100, 1));
    Thread.currentThread().interrupt();
    try {
      assertThat(Folders.rows(table)).hasSize(100);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void anUnsupportedColumnFailsOnlyWhenItIsRead() throws IOException {
    Path file =
        Footers.edit(
            pairs("t", 10, 1),
            footer ->
                footer.schema.get(2).setConverted_type(ConvertedType.DECIMAL).setPrecision(50));
    Table table = Folders.parquet(file);

    assertThat(Folders.rows(table, List.of(0))).hasSize(10);
    assertThat(Folders.file(table, 0).interval(1).hasValues()).isTrue();
    assertThatThrownBy(() -> Folders.rows(table))
        .hasMessageContainingAll("t.parquet", "column b", "50");
  }

  @Test
  void textThatIsNotUtf8IsRefusedButCanBeReadAsBytes() throws IOException {
    // Together the first two would be a whole character.
    for (String hex : List.of("c3 a9", "c080", "eda080", "f4908080", "61e282", "ff")) {
      List<List<Object>> rows =
          Stream.of(hex.split(" ", -1))
              .map(part -> row((Object) HexFormat.of().parseHex(part)))
              .toList();
      Path file = write(Schema.of(new Field("s", DataType.VARBINARY)), ONE_GROUP, rows);
      Footers.edit(file, footer -> footer.schema.get(1).setConverted_type(ConvertedType.UTF8));

      assertThatThrownBy(() -> Folders.rows(Folders.parquet(file)))
          .hasMessageContaining("not UTF-8");
      assertThat(Folders.rows(Folders.parquet(file, Map.of("string_as_binary", "true"))))
          .isEqualTo(Folders.comparable(rows));
    }
  }

  @Test
  void int96BeyondNanosecondsNamesTheOptionThatReadsIt() throws IOException {
    ByteBuffer page = ByteBuffer.allocate(13).order(ByteOrder.LITTLE_ENDIAN);
    page.put((byte) 0b0100_0000).putLong(1_000).putInt(5_373_484);
    Path file = handMade(Type.INT96, page.array());

    assertThatThrownBy(() -> Folders.rows(Folders.parquet(file)))
        .hasMessageContaining("int96_as_micros");
    assertThat(Folders.rows(Folders.parquet(file, Map.of("int96_as_micros", "true"))))
        .containsExactly(
            row((Object) null), row(LocalDateTime.parse("9999-12-31T00:00:00.000001")));
  }

  @Test
  void aFooterCannotClaimRowsThatItsColumnsLack() throws IOException {
    Path file =
        Footers.edit(
            pairs("t", 10, 1), footer -> footer.row_groups.getFirst().setNum_rows(1L << 60));

    assertThatThrownBy(() -> Folders.parquet(file)).hasMessageContaining("number of rows");
  }

  /// Two rows in one page, with levels in the deprecated BIT_PACKED encoding.
  private Path handMade(Type type, byte[] body) throws IOException {
    WriterOptions options =
        ONE_GROUP.withCompression(WriterOptions.Compression.UNCOMPRESSED).withDictionary(false);
    Path file = write(PAIR.select(List.of(0)), options, List.of(row(1L), row(2L)));
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, body.length, body.length)
            .setData_page_header(
                new DataPageHeader(2, Encoding.PLAIN, Encoding.BIT_PACKED, Encoding.BIT_PACKED)),
        page);
    page.write(body);
    FileMetaData footer = Footers.read(file);
    footer.schema.get(1).setType(type);
    Footers.firstChunk(footer)
        .meta_data
        .setType(type)
        .setData_page_offset(Files.size(file))
        .setTotal_compressed_size(page.size());
    return Footers.append(file, page.toByteArray(), footer);
  }

  private Path pairs(String name, int count, long seed) {
    Random random = new Random(seed);
    return ParquetFixtures.write(
        folder.resolve(name + ".parquet"),
        PAIR,
        ONE_GROUP.withDictionary(false).withCompression(WriterOptions.Compression.UNCOMPRESSED),
        Stream.generate(() -> row(random.nextLong(), random.nextLong())).limit(count).toList());
  }

  private Path write(Schema schema, WriterOptions options, List<List<Object>> rows) {
    return ParquetFixtures.write(folder.resolve("t.parquet"), schema, options, rows);
  }

  private TableReader open(Table table, RowRange range) {
    TableReader reader = table.reader(Folders.visibleColumns(table), memory);
    reader.open(Folders.tasks(table, Folders.visibleColumns(table)).getFirst(), List.of(range));
    return reader;
  }

  private void scan(Table table, Consumer<Batch> action) {
    try (TableReader reader = open(table, new RowRange(0, table.rows()))) {
      for (Batch batch; (batch = reader.next()) != null; ) {
        action.accept(batch);
      }
    }
  }

  private long bytesRead(Table table, RowRange range, int columnsAskedFor) {
    try (TableReader reader = open(table, range)) {
      for (Batch batch; (batch = reader.next()) != null; ) {
        IntStream.range(0, columnsAskedFor).forEach(batch::column);
      }
      return reader.bytesRead();
    }
  }
}
