package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.SampleRows;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// DuckDB as a second writer, and as a second reader of what is written here.
class DuckDbFilesTest {
  private static final String ROWS =
      """
      SELECT i AS id, (i % 256)::UTINYINT AS u8, (i * 7 % 65536)::USMALLINT AS u16,
        (4294967295 - i)::UINTEGER AS u32, hash(i) AS u64, (i % 200 - 100)::TINYINT AS i8,
        (hash(i) % 4000000000)::BIGINT - 2000000000 AS wide, (hash(i)::HUGEINT - 9223372036854775808)::BIGINT AS widest,
        CASE WHEN i % 7 > 0 THEN i % 3 = 0 END AS flag, (i / 7)::REAL AS f,
        CASE WHEN i % 1000 > 300 THEN sin(i) END AS d, ((i - 5000) / 100)::DECIMAL(7, 2) AS d7,
        ((i - 5000) * 1e9 / 7)::DECIMAL(18, 3) AS d18, ((i - 5000) * 1e22 / 7)::DECIMAL(38, 6) AS d38,
        DATE '1960-01-01' + i::INTEGER AS day, TIME '00:00:00' + to_microseconds(i * 1001) AS clock,
        (TIMESTAMP '1969-12-31' + to_milliseconds(i * 17001))::TIMESTAMP_MS AS millis,
        to_timestamp(i * 1000) AS zoned, md5(i::VARCHAR)::UUID AS uuid,
        CASE WHEN i % 5 > 0 THEN 'née ' || (i % 50) END AS word,
        CASE WHEN i % 11 > 0 THEN repeat('ab', i % 90) || i END AS text, encode('b' || i) AS bytes,
        [i, NULL, i % 3][1 : i % 4] AS list, {'a': i, 'b': CASE WHEN i % 2 = 0 THEN ['x' || i] END} AS struct
      FROM range(4500) t(i)\
      """;

  private static Connection duckDb;

  @TempDir Path folder;

  @BeforeAll
  static void connect() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @CsvSource({"snappy,V1", "zstd,V2", "gzip,V1", "brotli,V2", "lz4_raw,V1", "uncompressed,V2"})
  void readsWhatDuckDbWrites(String codec, String version) throws SQLException {
    Path file = copy(ROWS, "COMPRESSION " + codec + ", PARQUET_VERSION " + version);
    Table table = Folders.parquet(file);

    assertThat(Folders.rows(table)).isEqualTo(query("FROM '" + file + "'"));
    StatisticsCheck.pagesChecked(table);
  }

  @Test
  void typesWidenToHoldEveryValue() throws SQLException {
    Table table =
        Folders.parquet(
            copy(
                "SELECT u8, u16, u32, u64, millis, zoned, uuid FROM (" + ROWS + ")",
                "COMPRESSION snappy"));

    assertThat(table.schema().types())
        .startsWith(
            DataType.SMALLINT,
            DataType.INTEGER,
            DataType.BIGINT,
            DataType.decimal(20, 0),
            DataType.TIMESTAMP,
            DataType.TIMESTAMP_TZ,
            DataType.VARCHAR);
  }

  @Test
  void anIntervalIsReadUnlessItHasMonths() throws SQLException {
    Table table =
        Folders.parquet(
            copy("SELECT INTERVAL '2 days 1.5 seconds', INTERVAL '1 month'", "COMPRESSION snappy"));

    assertThat(Folders.rows(table, List.of(0)))
        .containsExactly(List.of(Duration.parse("P2DT1.5S")));
    assertThatThrownBy(() -> Folders.rows(table, List.of(1))).hasMessageContaining("months");
  }

  @Test
  void duckDbReadsWhatIsWrittenHereAndPrunesItRightly() throws SQLException {
    Schema schema =
        new Schema(
            SampleRows.SCHEMA.fields().stream()
                .filter(
                    field -> !field.type().toString().matches("INTERVAL.*|MAP.*|TIME|.*\\(9\\).*"))
                .toList());
    List<List<Object>> rows = SampleRows.rows(schema, 2_000, 5);
    WriterOptions options =
        WriterOptions.DEFAULT.withRowGroupRows(300).withPageRows(64).withBloomColumns("c5", "c20");
    Path file = ParquetFixtures.write(folder.resolve("t.parquet"), schema, options, rows);

    assertThat(query("FROM '" + file + "'")).isEqualTo(Folders.comparable(rows));
    for (String column : List.of("c5", "c10", "c20")) {
      Object value = rows.get(1_500).get(schema.names().indexOf(column));
      try (var find = duckDb.prepareStatement("FROM '" + file + "' WHERE " + column + " = ?")) {
        find.setObject(1, value);
        assertThat(find.executeQuery().next()).as(column).isTrue();
      }
    }
  }

  private Path copy(String select, String options) throws SQLException {
    Path file = folder.resolve("t.parquet");
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (%s)".formatted(select, file, options));
    }
    return file;
  }

  private static List<List<Object>> query(String sql) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          boolean local = result.getMetaData().getColumnTypeName(column).equals("TIMESTAMP");
          row.add(
              boxed(
                  local
                      ? result.getObject(column, LocalDateTime.class)
                      : result.getObject(column)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static Object boxed(Object value) throws SQLException {
    return switch (value) {
      case Byte _, Short _, Integer _ -> ((Number) value).longValue();
      case Float number -> (double) number;
      case BigInteger number -> new BigDecimal(number);
      case UUID uuid -> uuid.toString();
      case OffsetDateTime time -> time.toInstant();
      case java.sql.Blob blob ->
          Folders.comparable(
              blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
      case java.sql.Array array -> boxed(array.getArray());
      case java.sql.Struct struct -> boxed(struct.getAttributes());
      case Object[] parts -> {
        List<Object> list = new ArrayList<>();
        for (Object part : parts) {
          list.add(boxed(part));
        }
        yield list;
      }
      case null, default -> value;
    };
  }
}
