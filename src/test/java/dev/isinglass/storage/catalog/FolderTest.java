package dev.isinglass.storage.catalog;

import static dev.isinglass.storage.parquet.write.ParquetFixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FolderTest {
  private static final Field ID = new Field("id", DataType.BIGINT);
  private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000_000_123L);

  @TempDir Path folder;

  @Test
  void columnsMatchByNameAndMissingOnesAreNull() {
    write("t/a.parquet", List.of(ID, new Field("Temp", DataType.DOUBLE)), 1L, 1.5);
    write(
        "t/deep/b.parquet",
        List.of(new Field("extra", DataType.VARCHAR), new Field("temp", DataType.DOUBLE), ID),
        "x",
        2.5,
        2L);
    Table table = table();

    assertThat(table.schema().names()).containsExactly("id", "Temp", "extra", "_file");
    assertThat(Folders.rows(table, List.of(0, 1, 2, 3)))
        .containsExactly(row(1L, 1.5, null, "t/a.parquet"), row(2L, 2.5, "x", "t/deep/b.parquet"));
    assertThat(Folders.file(table, 0).interval(2)).isEqualTo(Interval.onlyNull(SqlType.VARCHAR));
  }

  @Test
  void namesThatOneFileTellsApartStayApart() {
    write(
        "t/a.parquet",
        Stream.of("x", "X", "x", "_file").map(n -> new Field(n, DataType.BIGINT)).toList(),
        1L,
        2L,
        3L,
        4L);
    write("t/b.parquet", List.of(new Field("X", DataType.BIGINT)), 5L);

    assertThat(table().schema().names()).containsExactly("x", "X", "x_1", "_file_1", "_file");
    assertThat(Folders.rows(table()))
        .containsExactly(row(1L, 2L, 3L, 4L), row(null, 5L, null, null));
  }

  static Stream<Arguments> widenings() {
    LocalDateTime noon = LocalDateTime.parse("2024-05-01T12:00");
    DataType point = DataType.struct(List.of(new Field("x", DataType.INTEGER)));
    DataType wider =
        DataType.struct(List.of(new Field("x", DataType.DOUBLE), new Field("y", DataType.VARCHAR)));
    return Stream.of(
        Arguments.of(DataType.TINYINT, -7L, DataType.INTEGER, DataType.INTEGER, -7L),
        Arguments.of(DataType.INTEGER, -7L, DataType.BIGINT, DataType.BIGINT, -7L),
        Arguments.of(DataType.BIGINT, (1L << 53) + 1, DataType.REAL, DataType.DOUBLE, 0x1p53),
        Arguments.of(DataType.REAL, (double) 0.1f, DataType.DOUBLE, DataType.DOUBLE, (double) 0.1f),
        Arguments.of(
            DataType.INTEGER,
            -7L,
            DataType.decimal(4, 2),
            DataType.decimal(12, 2),
            new BigDecimal("-7.00")),
        Arguments.of(
            DataType.decimal(5, 1),
            new BigDecimal("-1.5"),
            DataType.decimal(20, 2),
            DataType.decimal(20, 2),
            new BigDecimal("-1.50")),
        Arguments.of(
            DataType.decimal(5, 1), new BigDecimal("0.1"), DataType.DOUBLE, DataType.DOUBLE, 0.1),
        Arguments.of(
            DataType.TIMESTAMP, noon, DataType.TIMESTAMP_NANOS, DataType.TIMESTAMP_NANOS, noon),
        Arguments.of(
            DataType.DATE,
            noon.toLocalDate(),
            DataType.TIMESTAMP,
            DataType.TIMESTAMP,
            noon.withHour(0)),
        Arguments.of(
            DataType.TIMESTAMP_NANOS,
            noon,
            DataType.TIMESTAMP_TZ,
            DataType.TIMESTAMP_TZ_NANOS,
            noon.toInstant(ZoneOffset.UTC)),
        Arguments.of(DataType.VARCHAR, "é", DataType.VARBINARY, DataType.VARBINARY, "0xc3a9"),
        Arguments.of(DataType.NULL, null, DataType.VARCHAR, DataType.VARCHAR, null),
        Arguments.of(
            DataType.list(point),
            List.of(List.of(1L)),
            DataType.list(wider),
            DataType.list(wider),
            List.of(row(1.0, null))));
  }

  @ParameterizedTest
  @MethodSource("widenings")
  void typesWidenInEitherOrderAndBoundsFollow(
      DataType type, Object value, DataType other, DataType common, Object widened) {
    for (String table : List.of("a", "c")) {
      write(table + "/b.parquet", List.of(new Field("x", type)), value);
      write(table + "/" + table + ".parquet", List.of(new Field("x", other)), (Object) null);
      Table merged = Folders.table(folder, table);

      assertThat(merged.schema().type(0)).isEqualTo(common);
      assertThat(Folders.rows(merged)).containsExactlyInAnyOrder(row(widened), row((Object) null));
      StatisticsCheck.pagesChecked(merged);
    }
  }

  @Test
  void aTimeThatTheWiderUnitCannotHoldIsAnError() {
    write(
        "t/a.parquet",
        List.of(new Field("x", DataType.TIMESTAMP)),
        LocalDateTime.parse("9999-01-01T00:00"));
    write("t/b.parquet", List.of(new Field("x", DataType.TIMESTAMP_NANOS)), (Object) null);

    assertThatThrownBy(() -> Folders.rows(table()))
        .hasMessageContainingAll("t/a.parquet", "TIMESTAMP(9)");
  }

  @Test
  void aConflictNamesBothFiles() {
    write("t/a.parquet", List.of(new Field("id", DataType.NULL)), (Object) null);
    id("t/b.parquet", 1);
    write("t/c.parquet", List.of(new Field("id", DataType.VARCHAR)), "one");

    assertThatThrownBy(() -> Folders.rows(table()))
        .hasMessage(
            "Column id is BIGINT in t/b.parquet but VARCHAR in t/c.parquet, and no type holds"
                + " both");
  }

  @Test
  void partitionValuesAreDecodedOnceAndTyped() {
    id("t/day=06/site=a%3Ab%2Fc+d%2525/on=2024-01-31/p.parquet", 1);
    id("t/day=10/site=__HIVE_DEFAULT_PARTITION__/_rate=0.5/p.parquet", 2);
    id("t/day=x.parquet", 3);
    Table table = table();

    assertThat(table.schema().toString())
        .contains("day BIGINT, site VARCHAR, on DATE, _rate DOUBLE");
    assertThat(Folders.rows(table))
        .containsExactly(
            row(1L, 6L, "a:b/c+d%25", LocalDate.of(2024, 1, 31), null),
            row(2L, 10L, null, null, 0.5),
            row(3L, null, null, null, null));
    assertThat(Folders.file(table, 0).interval(1)).isEqualTo(Interval.point(6L));
  }

  @Test
  void theWordNullIsNullOnlyAmongValuesThatAreNotWords() {
    id("t/n=1/s=a/p.parquet", 1);
    id("t/n=NULL/s=NULL/p.parquet", 2);

    assertThat(Folders.rows(table())).containsExactly(row(1L, 1L, "a"), row(2L, null, "NULL"));
  }

  @Test
  void aPartitionThatFilesStoreAsTextStaysText() {
    write("t/code=007/p.parquet", List.of(new Field("code", DataType.VARCHAR)), "007");

    assertThat(Folders.rows(table())).containsExactly(row("007"));
  }

  @Test
  void namesThatAreNotDataAreIgnoredAndOthersAreListed() throws IOException {
    id("t/a.parquet", 1);
    id("t/000000_0", 2);
    for (String name :
        List.of(
            ".a.parquet.crc",
            "_SUCCESS",
            "ReadMe.md",
            "b.parquet.part",
            "c.tmp",
            "_temporary/d.parquet",
            "plot.png",
            "LICENSE")) {
      junk("t/" + name);
    }
    junk("notes.docx");
    TableCatalog catalog = catalog();

    assertThat(catalog.names()).containsExactly("t");
    assertThat(Folders.rows(table())).containsExactly(row(2L), row(1L));
    assertThat(catalog.describe("T").orElseThrow().otherFiles())
        .containsExactly("t/LICENSE", "t/plot.png");
    assertThat(table().skipped())
        .extracting(SkippedFile::path)
        .containsExactly("t/LICENSE", "t/plot.png");
    assertThat(catalog.snapshot(false).read("parquet", List.of("t"), Map.of()).skipped())
        .isEqualTo(table().skipped());
    assertThatThrownBy(() -> catalog.snapshot(false).find("Notes"))
        .hasMessageContaining("notes.docx has no known extension");
    assertThat(catalog.snapshot(false).find("note")).isEmpty();
    assertThat(
            new TableCatalog(folder, new CatalogSettings(List.of("0*", "_*"), 0, null))
                .describe("t")
                .orElseThrow()
                .rows())
        .isEqualTo(1);
  }

  @Test
  void aDamagedFileKeepsItsPartitionAndCanBeSkippedByName() throws IOException {
    id("t/day=1/good.parquet", 1);
    junk("t/day=2/cut.parquet");
    junk("broken.parquet");
    TableCatalog catalog = catalog();

    Table strict = catalog.snapshot(false).find("t").orElseThrow();
    assertThat(strict.plan(List.of(), ScanFilter.ALL).damage().orElseThrow())
        .hasMessageContaining("t/day=2/cut.parquet");
    Statistics damaged = Folders.file(strict, 1);
    assertThat(damaged.interval(0)).isEqualTo(Interval.all(SqlType.BIGINT));
    assertThat(damaged.interval(1)).isEqualTo(Interval.point(2L));

    Table lenient = catalog.snapshot(true).find("t").orElseThrow();
    assertThat(Folders.rows(lenient)).containsExactly(row(1L, 1L));
    assertThat(lenient.skipped())
        .extracting(SkippedFile::path)
        .containsExactly("t/day=2/cut.parquet");

    assertThat(catalog.describe("t").orElseThrow().schema().names()).containsExactly("id", "day");
    assertThat(catalog.describe("t").orElseThrow().error()).hasMessageContaining("cut.parquet");
    assertThat(catalog.describe("broken").orElseThrow().error().code())
        .isEqualTo(ErrorCode.BAD_FILE);
  }

  @Test
  void aNameMatchesExactlyFirstAndTwoMeaningsAreRefused() {
    id("Obs.parquet/part.parquet", 1);
    id("obs/a.parquet", 2);
    Tables tables = Folders.tables(folder);

    assertThat(Folders.rows(tables.find("Obs").orElseThrow())).containsExactly(row(1L));
    assertThat(tables.find("ob")).isEmpty();
    assertThatThrownBy(() -> tables.find("OBS")).hasMessageContaining("both Obs.parquet and obs");
  }

  @Test
  void aSnapshotKeepsItsFilesAndTheNextSeesEveryChange() throws IOException {
    Path file = Files.setLastModifiedTime(id("t/a.parquet", 1), LONG_AGO);
    TableCatalog catalog = catalog();
    Supplier<Table> now = () -> catalog.snapshot(false).find("t").orElseThrow();
    Tables before = catalog.snapshot(false);
    Table first = before.find("t").orElseThrow();
    assertThat(((MergedTable) now.get()).version()).isSameAs(((MergedTable) first).version());

    // Another file of the same size and time.
    Files.move(
        Files.setLastModifiedTime(id("new", 2), LONG_AGO), file, StandardCopyOption.ATOMIC_MOVE);
    assertThat(Folders.file(now.get(), 0).interval(0)).isEqualTo(Interval.point(2L));
    assertThat(before.find("T")).containsSame(first);

    for (long id = 3; id < 30; id++) {
      id("t/a.parquet", id);
      assertThat(Folders.file(now.get(), 0).interval(0)).isEqualTo(Interval.point(id));
    }
    id("t/b.parquet", 0);
    Files.delete(file);
    assertThat(Folders.rows(now.get())).containsExactly(row(0L));
  }

  @Test
  void aWideFooterIsKeptInAFractionOfItsSize() throws IOException {
    List<Field> fields =
        IntStream.range(0, 400)
            .mapToObj(i -> new Field("sensor " + i + ".value", DataType.DOUBLE))
            .toList();
    Path file =
        write("t/a.parquet", fields, IntStream.range(0, 400).mapToObj(i -> (double) i).toArray());
    Files.setLastModifiedTime(file, LONG_AGO);
    TableCatalog catalog = catalog();
    Table table = catalog.snapshot(false).find("t").orElseThrow();
    ScanTask task = Folders.tasks(table, List.of()).getFirst();

    assertThat(Folders.rows(table, List.of(399))).containsExactly(row(399.0));
    assertThat(
            catalog
                .tables()
                .descriptions()
                .of(task.file(), task.fingerprint())
                .contents()
                .heapBytes())
        .isBetween(4L << 10, 20L << 10);
  }

  private TableCatalog catalog() {
    return new TableCatalog(folder, CatalogSettings.DEFAULT);
  }

  private Table table() {
    return Folders.table(folder, "t");
  }

  private Path id(String path, long id) {
    return write(path, List.of(ID), id);
  }

  private Path write(String path, List<Field> fields, Object... values) {
    return ParquetFixtures.write(
        folder.resolve(path), new Schema(fields), 10, List.of(row(values)));
  }

  private void junk(String path) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), "not what its name says");
  }

  @Test
  void manyFilesOfNoKnownFormatAreCountedRatherThanAllNamed() throws IOException {
    for (int picture = 10; picture < 35; picture++) {
      junk("t/" + picture + ".png");
    }
    assertThatThrownBy(this::table).hasMessageContaining("t/10.png has no known extension");

    id("t/a.parquet", 1);
    assertThat(table().skipped())
        .hasSize(21)
        .last()
        .isEqualTo(
            new SkippedFile("t/30.png", "It is the first of 5 more files of no known format"));
  }
}
