package dev.isinglass.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Folders as pandas, pyarrow, Polars and Spark leave them.
class OtherWritersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "False | True | [[false], [true]]",
        "1e%2B22 | 1e-7 | [[1.0E22], [1.0E-7]]",
        "2020 | nan | [[2020.0], [NaN]]",
        "-inf | 1.5 | [[-Infinity], [1.5]]",
        "2024-01-02%2003%3A00%3A00Z | 2024-01-02%2005%3A00%3A00.000+01%3A00"
            + " | [[2024-01-02T03:00:00Z], [2024-01-02T04:00:00Z]]",
        "12e4 | 13e5 | [[12e4], [13e5]]",
        "06 | 10 | [[6], [10]]",
        "007 | 120 | [[7], [120]]",
        "0.125 | 2 | [[0.125], [2.0]]",
        "0800-01-01 | 2024-01-01 | [[0800-01-01], [2024-01-01]]",
        "02134 | 10001 | [[02134], [10001]]",
        "0600 | 1.5 | [[0600], [1.5]]",
        "06 | 6 | [[06], [6]]",
        "-0 | 0 | [[-0], [0]]",
        "-0.0 | 0.0 | [[-0.0], [0.0]]",
        "1.1 | 1.10 | [[1.1], [1.10]]",
        "2024-01-01T01%3A00Z | 2024-01-01T02%3A00+01%3A00"
            + " | [[2024-01-01T01:00Z], [2024-01-01T02:00+01:00]]",
        "inf | nan | [[inf], [nan]]"
      })
  void partitionValuesKeepTheirType(String first, String second, String rows) {
    write("k=" + first + "/a.parquet", DataType.BIGINT, 1L);
    write("k=" + second + "/a.parquet", DataType.BIGINT, 2L);

    assertThat(Folders.rows(table(), List.of(1))).hasToString(rows);
    StatisticsCheck.pagesChecked(table());
  }

  @Test
  void aFileWithoutValuesHasNoSayInAConflict() {
    write("a.parquet", DataType.DOUBLE, null, null);
    write("b.parquet.gzip", DataType.VARCHAR, "calm");
    write("c.parquet", DataType.DATE);

    assertThat(table().schema().type(0)).isEqualTo(DataType.VARCHAR);
    assertThat(Folders.rows(table())).hasToString("[[null], [null], [calm]]");
    StatisticsCheck.pagesChecked(table());

    write("d.parquet", DataType.DOUBLE, null, Double.NaN);
    assertThatThrownBy(() -> Folders.rows(table()))
        .hasMessageContainingAll("b.parquet", "d.parquet");
  }

  @ParameterizedTest
  @CsvSource({
    "t/_delta_log/0.json, t is a Delta Lake",
    "t/.hoodie/hoodie.properties, t is a Hudi",
    "t/metadata/v1.metadata.json, t is an Iceberg",
    "t/metadata/00001-a.gz.metadata.json, t is an Iceberg",
    "t/snapshot/snapshot-1, t is a Paimon",
    "t/sales/2024/.hoodie/hoodie.properties, t/sales/2024 is a Hudi",
    "metadata/v1.metadata.json.gz, The data folder is an Iceberg"
  })
  void aTableWithALogIsNotTakenForItsFiles(String log, String message) throws IOException {
    Path file = write("a.parquet", DataType.BIGINT, 1L);
    Files.createDirectories(folder.resolve(log).getParent());
    Files.writeString(folder.resolve(log), "{}");

    assertThatThrownBy(this::table).hasMessageContainingAll(message, "read_parquet('t')");
    assertThat(Folders.rows(Folders.parquet(file.getParent()))).hasToString("[[1]]");
  }

  @Test
  void aFolderMayBeCalledMetadata() {
    write("metadata/a.parquet", DataType.BIGINT, 1L);
    write("snapshot/a.parquet", DataType.BIGINT, 2L);

    assertThat(Folders.rows(table())).hasToString("[[1], [2]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "t/2016*.parquet | [[1], [2]] | []",
        "t/ex* | [[3]] | []",
        "t/* | [[1], [2]] | [t/extra/]"
      })
  void aGlobTakesTheFoldersThatStandForFiles(String glob, String rows, String skipped) {
    write("201601.parquet/part-0.parquet", DataType.BIGINT, 1L);
    write("201602.parquet", DataType.BIGINT, 2L);
    write("extra/a.parquet", DataType.BIGINT, 3L);
    Table table = Folders.tables(folder).read("parquet", List.of(glob), Map.of());

    assertThat(Folders.rows(table)).hasToString(rows);
    assertThat(table.skipped().stream().map(SkippedFile::path).toList()).hasToString(skipped);
  }

  @Test
  void aFileIsReadOnceHoweverItIsSpelled() throws IOException {
    write("a.parquet", DataType.BIGINT, 1L);
    if (Files.notExists(folder.resolve("T"))) {
      Files.createSymbolicLink(folder.resolve("T"), folder.resolve("t"));
    }

    assertThat(
            Folders.rows(Folders.tables(folder).read("parquet", List.of("t/*", "T/*"), Map.of())))
        .hasToString("[[1]]");
  }

  @Test
  void membersMatchInAnyCaseUnlessAFileHasBoth() {
    write("a.parquet", struct("minX"), List.of(1L));
    write("b.parquet", struct("y", "minx"), List.of(2L, 3L));
    assertThat(Folders.rows(table())).hasToString("[[[1, null]], [[3, 2]]]");

    write("c.parquet", struct("minx", "minX"), List.of(4L, 5L));
    assertThat(Folders.rows(table()))
        .hasToString("[[[1, null, null]], [[null, 2, 3]], [[5, null, 4]]]");
  }

  @Test
  void aRepeatedKeyHasItsLastValueAtAnyDepth() {
    DataType map = DataType.map(DataType.DOUBLE, DataType.BIGINT);
    List<?> sound = List.of(List.of(1.0, 1L));
    List<?> twice = List.of(List.of(Double.NaN, 1L), List.of(2.0, 2L), List.of(Double.NaN, 3L));
    write("a.parquet", DataType.list(map), List.of(sound), null, List.of(sound, twice));

    assertThat(Folders.rows(table()))
        .hasToString("[[[[[1.0, 1]]]], [null], [[[[1.0, 1]], [[NaN, 3], [2.0, 2]]]]]");
  }

  private static DataType struct(String... names) {
    return DataType.struct(Stream.of(names).map(name -> new Field(name, DataType.BIGINT)).toList());
  }

  private Table table() {
    return Folders.table(folder, "t");
  }

  private Path write(String path, DataType type, Object... values) {
    return ParquetFixtures.write(
        folder.resolve("t").resolve(path),
        Schema.of(new Field("x", type)),
        10,
        Stream.of(values).map(Collections::singletonList).toList());
  }
}
