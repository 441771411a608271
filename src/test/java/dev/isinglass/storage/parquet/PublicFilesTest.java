package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Values;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The files of apache/parquet-testing, which many writers made. They are not part of this project.
class PublicFilesTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("parquet.testing", "../shared/parquet-testing"));

  private static Table table(String name) {
    assumeTrue(Files.isDirectory(FOLDER), "No copy of apache/parquet-testing");
    return Folders.parquet(FOLDER.resolve(name + ".parquet"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/parquet/pyarrow-digests.csv")
  void givesTheValuesThatPyarrowGivesWithinItsStatistics(String name, String digest)
      throws Exception {
    Table table = table(name);

    assertThat(Digests.of(table)).isEqualTo(digest);
    StatisticsCheck.pagesChecked(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delta_binary_packed",
        "delta_byte_array",
        "delta_encoding_optional_column",
        "delta_encoding_required_column"
      })
  void givesTheValuesThatArePublishedWithIt(String name) throws IOException {
    List<List<String>> actual =
        Folders.rows(table(name)).stream()
            .map(row -> row.stream().map(value -> Objects.toString(value, "")).toList())
            .toList();
    try (var csv = CsvReader.builder().ofCsvRecord(FOLDER.resolve(name + "_expect.csv"))) {
      assertThat(actual).isEqualTo(csv.stream().skip(1).map(row -> row.getFields()).toList());
    }
  }

  @Test
  void sparksTimestampsReachBeyondTheRangeOfNanoseconds() {
    assertThat(Folders.rows(table("int96_from_spark")))
        .extracting(
            row -> row.getFirst() == null ? null : Values.unbox(DataType.TIMESTAMP, row.getFirst()))
        .containsExactly(
            1704141296123456L,
            1704070800000000L,
            253402225200000000L,
            1735599600000000L,
            null,
            9089380393200000000L);
  }

  @Test
  void pageIndexesAndBloomFiltersOfOtherWritersAreUsed() {
    assertThat(firstGroup("int32_with_null_pages").pages(0))
        .hasSize(10)
        .anyMatch(page -> !page.values().hasValues());
    for (String name :
        List.of("data_index_bloom_encoding_stats", "data_index_bloom_encoding_with_length")) {
      assertThat(firstGroup(name).mightContain(0, "Hello")).isTrue();
      assertThat(firstGroup(name).mightContain(0, "Goodbye")).isFalse();
    }
  }

  @Test
  void nanCountsOfOtherWritersAreUsed() {
    assertThat(Folders.rowGroups(table("floating_orders_nan_count")))
        .extracting(group -> group.interval(0))
        .anyMatch(values -> !values.mayBeNaN())
        .anyMatch(values -> values.mayBeNaN() && !values.hasValues());
  }

  private static RowGroup firstGroup(String name) {
    return Folders.rowGroups(table(name)).getFirst();
  }
}
