package dev.isinglass.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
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
    assertThatThrownBy(this::table).hasMessageContainingAll("b.parquet", "d.parquet");
  }

  @Test
  void aDeltaTableIsNotTakenForItsFiles() throws IOException {
    Path file = write("a.parquet", DataType.BIGINT, 1L);
    Files.createDirectory(file.resolveSibling("_delta_log"));

    assertThatThrownBy(this::table).hasMessageContainingAll("Delta Lake", "read_parquet('t')");
    assertThat(Folders.rows(Folders.parquet(file.getParent()))).hasToString("[[1]]");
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
