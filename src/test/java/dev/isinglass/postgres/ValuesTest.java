package dev.isinglass.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.engine.QueryResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Values in both directions, in text and in binary. pgjdbc is the judge of the binary forms.
class ValuesTest {
  private static final String TEXT = "binaryTransfer=false";
  private static final String BINARY = "prepareThreshold=-1";

  private static TestServer server;

  @BeforeAll
  static void start() throws IOException {
    server = new TestServer();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true                                          | 16   | t
          (-128)::tinyint                               | 21   | -128
          -9223372036854775807 - 1                      | 20   | -9223372036854775808
          1234567::real                                 | 700  | 1.234567e+06
          '-0'::double                                  | 701  | -0
          '-inf'::double                                | 701  | -Infinity
          1e15                                          | 701  | 1e+15
          0.0001::double                                | 701  | 0.0001
          -0.05                                         | 1700 | -0.05
          0.123456789012345678                          | 1700 | 0.123456789012345678
          DATE '0001-01-01' - 1                         | 1082 | 0001-12-31 BC
          DATE '12345-06-07'                            | 1082 | 12345-06-07
          TIME '01:02:03.000450'                        | 1083 | 01:02:03.00045
          TIMESTAMP '1969-12-31 23:59:59.999999999'     | 1114 | 1969-12-31 23:59:59.999999
          TIMESTAMPTZ '2020-01-03 06:00:00+01'          | 1184 | 2020-01-03 05:00:00+00
          INTERVAL '-26 hours'                          | 1186 | -1 days -02:00:00
          INTERVAL '14 months'                          | 1186 | 1 year 2 mons
          X'00ff'                                       | 17   | \\x00ff
          ['a b', NULL, 'null', '"', 'é']               | 1009 | {"a b",NULL,"null","\\"",é}
          [X'01']                                       | 1001 | {"\\\\x01"}
          [TIMESTAMP '2020-01-03 06:00:00']             | 1115 | {"2020-01-03 06:00:00"}
          [[1], [2, 3]]                                 | 114  | [[1],[2,3]]
          (SELECT pos FROM nested WHERE id = 1)         | 114  | {"lon":1.5}
          """)
  void textIsAsPostgresWritesIt(String value, int oid, String text) throws IOException {
    try (WireClient client = WireClient.loggedIn(server)) {
      assertThat(client.query("SELECT " + value + " AS v")).startsWith("T v:" + oid, "D " + text);
    }
  }

  @Test
  void randomNumbersAndTimesReadAsTheirCastsToText() throws IOException {
    Random random = new Random(16);
    List<DataType> types =
        List.of(DataType.DOUBLE, DataType.REAL, DataType.decimal(18, 5), DataType.TIMESTAMP);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < 5000; row++) {
      long digits = random.nextLong() >> random.nextInt(5, 64);
      double number =
          row % 2 == 0
              ? Double.longBitsToDouble(random.nextLong())
              : digits * Math.pow(10, random.nextInt(-20, 9));
      rows.add(
          List.of(
              number,
              (double) (float) number,
              BigDecimal.valueOf(digits, 5),
              Values.box(DataType.TIMESTAMP, Math.abs(digits))));
    }
    Schema schema =
        new Schema(IntStream.range(0, 4).mapToObj(i -> new Field("c" + i, types.get(i))).toList());
    server.data.store("random", 1000, schema, rows);
    try (WireClient client = WireClient.loggedIn(server)) {
      List<String> cast = client.query("SELECT c0::text, c1::text, c2::text, c3::text FROM random");
      assertThat(cast).hasSize(5003);
      assertThat(client.query("SELECT * FROM random")).containsSequence(cast.subList(1, 5002));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {TEXT, BINARY})
  void valuesComeBackAsTheyWereBound(String options) throws SQLException {
    List<Object> values =
        new ArrayList<>(
            List.of(
                true,
                (short) -7,
                7,
                Long.MIN_VALUE,
                Double.NaN,
                "it's 😀",
                LocalDate.of(1969, 2, 3),
                LocalTime.of(1, 2, 3, 4000),
                LocalDateTime.of(1999, 12, 31, 23, 59, 59, 999_999_000),
                OffsetDateTime.of(2020, 1, 3, 5, 0, 0, 0, ZoneOffset.UTC)));
    Stream.of("0", "0.000", "10000", "-0.00001", "1234.5", "-12345678901234567890123.456789012")
        .forEach(digits -> values.add(new BigDecimal(digits)));
    try (Connection connection = server.jdbc(options)) {
      for (Object value : values) {
        PreparedStatement echo = connection.prepareStatement("SELECT ?");
        echo.setObject(1, value);
        assertThat(first(echo).getObject(1, value.getClass())).isEqualTo(value);
      }
      PreparedStatement echo = connection.prepareStatement("SELECT ?, ?, ?, ?, ?");
      echo.setBytes(1, new byte[] {0, -1});
      echo.setArray(2, connection.createArrayOf("int8", new Long[] {1L, null}));
      echo.setArray(3, connection.createArrayOf("text", new String[] {"a,\"b\\", ""}));
      echo.setArray(4, connection.createArrayOf("float8", new Double[0]));
      echo.setFloat(5, 35.1f);
      ResultSet row = first(echo);
      assertThat(row.getFloat(5)).isEqualTo(35.1f);
      assertThat(row.getBytes(1)).containsExactly(0, -1);
      assertThat(elements(row.getArray(2))).containsExactly(1L, null);
      assertThat(elements(row.getArray(3))).containsExactly("a,\"b\\", "");
      assertThat(row.getArray(4).getBaseTypeName()).isEqualTo("float8");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {TEXT, BINARY})
  void boundParametersPruneAsLiteralsDo(String options) throws SQLException {
    server.data.withExamples();
    try (Connection connection = server.jdbc(options)) {
      assertPrunes(connection, "id = ?", "id = 450", 450L);
      assertPrunes(connection, "id < ?", "id < 9.5", new BigDecimal("9.5"));
      assertPrunes(connection, "id = ?", "id = '450'", "450");
      assertPrunes(connection, "id = ANY(?)", "id IN (1, 3000)", (Object) new int[] {1, 3000});
      assertPrunes(
          connection, "time < ?", "time < '2020-03-01'", Timestamp.valueOf("2020-03-01 00:00:00"));
      assertPrunes(
          connection, "time < ?", "time < '2020-03-01'", java.sql.Date.valueOf("2020-03-01"));
      assertPrunes(
          connection,
          "geo_distance_km(lon, lat, ?, ?) < ?",
          "geo_distance_km(lon, lat, 5, 53) < 300",
          5.0,
          53f,
          300);
    }
  }

  private static void assertPrunes(
      Connection connection, String condition, String literal, Object... values)
      throws SQLException {
    QueryResult expected = server.data.query("SELECT sum(depth) FROM obs WHERE " + literal);
    PreparedStatement bound =
        connection.prepareStatement("SELECT sum(depth) FROM obs WHERE " + condition);
    for (int index = 0; index < values.length; index++) {
      bound.setObject(index + 1, values[index]);
    }
    assertThat(first(bound).getObject(1)).isEqualTo(expected.rows().getFirst().getFirst());
    assertThat(server.lastReport().scans().getFirst().files().read())
        .as(condition)
        .isEqualTo(expected.report().scans().getFirst().files().read())
        .isLessThan(16);
  }

  private static Object[] elements(Array array) throws SQLException {
    return (Object[]) array.getArray();
  }

  private static ResultSet first(PreparedStatement statement) throws SQLException {
    ResultSet rows = statement.executeQuery();
    assertThat(rows.next()).isTrue();
    return rows;
  }
}
