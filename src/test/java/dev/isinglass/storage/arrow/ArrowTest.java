package dev.isinglass.storage.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The files are pyarrow's; `write_fixtures.py` beside them makes them.
class ArrowTest {
  private static final Path FIXTURES = Path.of("src/test/resources/arrow");

  /// By the start of the column's name.
  private static final String COLUMNS =
      """
      nothing: NULL [null, null, null]
      bool: BOOLEAN [true, null, false]
      float16: REAL [1.5, null, -0.25]
      float32: REAL [1.5, null, NaN]
      float64: DOUBLE [0.1, null, -Infinity]
      date: DATE [2024-03-04, null, 1969-12-31]
      zoned: TIMESTAMP WITH TIME ZONE [1970-01-01T00:00:00.001Z, null, 1969-12-31T23:59:59.999Z]
      calendar: STRUCT(months INTEGER, days INTEGER, nanoseconds BIGINT) [[1, 2, 3], null, [-1, 0, 0]]
      fixed_binary: VARBINARY [0x6162, null, 0xff00]
      uuid: VARCHAR [00000000-0000-0000-0000-000000000001, null, ffffffff-ffff-ffff-ffff-ffffffffffff]
      fixed_list: INTEGER[] [[1, null], null, [3, 4]]
      struct: STRUCT(a BIGINT, b VARCHAR[]) [[1, [x]], null, [null, null]]
      map: MAP(VARCHAR, BIGINT) [[[k, 1], [l, null]], null, []]
      word_codes: VARCHAR [y, null, x]
      number_codes: BIGINT [7, null, null]
      coded_list: VARCHAR[] [[p, q], null, [p]]
      runs: VARCHAR [r, r, null]
      int8: TINYINT [-128, null, 127]
      int16: SMALLINT [-32768, null, 32767]
      int32: INTEGER [-2147483648, null, 2147483647]
      int64: BIGINT [-9223372036854775808, null, 9223372036854775807]
      uint8: SMALLINT [0, null, 255]
      uint16: INTEGER [0, null, 65535]
      uint32: BIGINT [0, null, 4294967295]
      uint64: DECIMAL(20, 0) [0, null, 18446744073709551615]
      decimal32_9: DECIMAL(9, 2) [1.25, null, -9999999.99]
      decimal64_18: DECIMAL(18, 2) [1.25, null, -9999999.99]
      decimal128_9: DECIMAL(9, 2) [1.25, null, -9999999.99]
      decimal: DECIMAL(38, 2) [1.25, null, -9999999.99]
      time_: TIME [12:00:01, null, 23:59:59]
      timestamp_ns: TIMESTAMP(9) [2024-03-04T12:00:01, null, 1969-12-31T23:59:59]
      timestamp: TIMESTAMP [2024-03-04T12:00:01, null, 1969-12-31T23:59:59]
      duration: INTERVAL [PT1M30S, null, PT-1S]
      text: VARCHAR [Ægir, null, a string too long to sit in its view]
      bytes: VARBINARY [0xff, null, 0x]
      lists: BIGINT[] [[1, null], null, []]
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"plain", "lz4", "zstd"})
  void everyTypeHasItsValues(String name) {
    Table table = Folders.table(FIXTURES, name);
    assertThat(Folders.visibleColumns(table)).hasSize(53);
    for (int column : Folders.visibleColumns(table)) {
      Field field = table.schema().fields().get(column);
      String expected =
          COLUMNS
              .lines()
              .map(line -> line.split(": "))
              .filter(line -> field.name().startsWith(line[0]))
              .findFirst()
              .orElseThrow()[1];
      assertThat(field.type() + " " + values(table, column)).as(field.name()).isEqualTo(expected);
    }
    assertThat(Folders.rows(table, Folders.visibleColumns(table), _ -> List.of(new RowRange(1, 3))))
        .isEqualTo(Folders.rows(table).subList(1, 3));
    StatisticsCheck.pagesChecked(table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dictionaries", "legacy"})
  void dictionariesGrowAndAreReplaced(String name) {
    assertThat(values(Folders.table(FIXTURES, name), 0)).containsExactly("a", "b", "a", "c");
  }

  @Test
  void linkedLz4BlocksAreReadFromAnyRow() {
    Table table = Folders.table(FIXTURES, "linked_lz4");
    assertThat(Folders.rows(table, List.of(0, 1), _ -> List.of(new RowRange(3, 20_000))))
        .isEqualTo(
            LongStream.range(3, 20_000)
                .mapToObj(
                    row -> Arrays.<Object>asList(row % 7 == 0 ? null : row % 10, row % 2 == 1))
                .toList());
  }

  @Test
  void aUnionFailsOnlyTheQueriesThatReadIt() {
    Table table = Folders.table(FIXTURES, "union");
    assertThat(values(table, 1)).containsExactly(5L);
    assertThatThrownBy(() -> values(table, 0)).hasMessageContainingAll("either", "Union");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dictionaries.arrows", "union.arrow"})
  void aFileCutAnywhereIsRefused(String name) throws IOException {
    byte[] whole = Files.readAllBytes(FIXTURES.resolve(name));
    for (int length = 0; length < whole.length; length += 4) {
      assertRefused(Arrays.copyOf(whole, length));
    }
  }

  @Test
  void theResultOfAFailedQueryIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(FIXTURES.resolve("dictionaries.arrows"));
    byte[] problem = "{\"code\":\"ARITHMETIC\"}".getBytes(StandardCharsets.UTF_8);
    ByteBuffer poisoned =
        ByteBuffer.allocate(whole.length + problem.length).order(ByteOrder.LITTLE_ENDIAN);
    assertRefused(
        poisoned.put(whole, 0, whole.length - 4).putInt(problem.length + 8).put(problem).array());
  }

  private void assertRefused(byte[] contents) throws IOException {
    Files.write(folder.resolve("t.arrow"), contents);
    assertThatThrownBy(() -> Folders.table(folder, "t"))
        .hasMessageContainingAll("t.arrow", "cut short")
        .isInstanceOfSatisfying(
            IsinglassException.class,
            error -> assertThat(error.code()).isEqualTo(ErrorCode.BAD_FILE));
  }

  private static List<Object> values(Table table, int column) {
    return Folders.rows(table, List.of(column)).stream().map(List::getFirst).toList();
  }
}
