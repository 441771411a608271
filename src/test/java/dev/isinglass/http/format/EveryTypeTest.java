package dev.isinglass.http.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/// A value, a NULL and the value again, of every type, in every format.
class EveryTypeTest {
  record Sample(DataType type, Object value, String arrowType, String arrow, String json) {
    List<Object> rows() {
      return Arrays.asList(value, null, value);
    }
  }

  private static final DataType POINT =
      DataType.struct(List.of(new Field("lon", DataType.REAL), new Field("ok", DataType.BOOLEAN)));
  private static final LocalDateTime MICROS = LocalDateTime.parse("1969-12-31T23:59:00.5");
  private static final String WIDE = "-12345678901234567890123456.78";

  static final List<Sample> SAMPLES =
      List.of(
          new Sample(DataType.NULL, null, "Null", "null", "null"),
          new Sample(DataType.BOOLEAN, true, "Bool", "true", "true"),
          new Sample(DataType.TINYINT, -128L, "Int(8, true)", "-128", "-128"),
          new Sample(DataType.SMALLINT, -300L, "Int(16, true)", "-300", "-300"),
          new Sample(DataType.INTEGER, 70000L, "Int(32, true)", "70000", "70000"),
          new Sample(DataType.BIGINT, 1L << 40, "Int(64, true)", "1099511627776", "1099511627776"),
          new Sample(DataType.REAL, (double) 35.1f, "FloatingPoint(SINGLE)", "35.1", "35.1"),
          new Sample(DataType.DOUBLE, Double.NaN, "FloatingPoint(DOUBLE)", "NaN", "\"NaN\""),
          new Sample(DataType.DOUBLE, -1 / 0.0, "Floating", "-Infinity", "\"-Infinity\""),
          new Sample(
              DataType.decimal(9, 8),
              new BigDecimal("-1E-8"),
              "Decimal(9, 8, 128)",
              "-1E-8",
              "-0.00000001"),
          new Sample(DataType.decimal(38, 2), new BigDecimal(WIDE), "Decimal(38, 2", WIDE, WIDE),
          new Sample(DataType.DATE, LocalDate.of(1970, 1, 3), "Date(DAY)", "2", "\"1970-01-03\""),
          new Sample(
              DataType.TIME,
              LocalTime.of(0, 1),
              "Time(NANOSECOND, 64)",
              "60000000000",
              "\"00:01:00\""),
          new Sample(
              DataType.TIMESTAMP,
              MICROS,
              "Timestamp(MICROSECOND, null)",
              MICROS.toString(),
              "\"1969-12-31T23:59:00.500000\""),
          new Sample(
              DataType.TIMESTAMP_TZ_NANOS,
              Instant.ofEpochSecond(1, 1),
              "Timestamp(NANOSECOND, UTC)",
              "1000000001",
              "\"1970-01-01T00:00:01.000000001Z\""),
          new Sample(DataType.INTERVAL, Duration.ofHours(6), "Duration(MICRO", "PT6H", "\"PT6H\""),
          new Sample(
              DataType.INTERVAL_MONTHS,
              Period.ofMonths(-14),
              "MONTH_DAY_NANO",
              "P-14M PT0S",
              "\"P-14M\""),
          new Sample(DataType.VARCHAR, "a\"\n", "Utf8", "a\"\n", "\"a\\\"\\n\""),
          new Sample(DataType.VARCHAR, "é🌊", "Utf8", "é🌊", "\"é🌊\""),
          new Sample(DataType.VARBINARY, new byte[] {0, -1}, "Binary", "[0, -1]", "\"AP8=\""),
          new Sample(
              DataType.list(DataType.list(DataType.VARCHAR)),
              Arrays.asList(List.of("a", "b"), null, List.of()),
              "List<element: List<element: Utf8>>",
              "[[\"a\",\"b\"],null,[]]",
              "[[\"a\",\"b\"],null,[]]"),
          new Sample(
              POINT,
              Arrays.asList(1.5, null),
              "Struct<lon: ",
              "{\"lon\":1.5}",
              "{\"lon\":1.5,\"ok\":null}"),
          new Sample(
              DataType.map(DataType.BIGINT, POINT),
              List.of(List.of(7L, List.of(2.0, true))),
              "Map(false)<entries: Struct<key: Int(64, true) not null",
              "[{\"key\":7,\"value\":{\"lon\":2.0,\"ok\":true}}]",
              "{\"7\":{\"lon\":2.0,\"ok\":true}}"));

  @Test
  void samplesCoverEveryKind() {
    assertThat(SAMPLES).map(sample -> sample.type().kind()).contains(Kind.values());
  }

  @ParameterizedTest
  @FieldSource("SAMPLES")
  void arrowJavaReadsIt(Sample sample) throws IOException {
    for (Compression compression : Compression.values()) {
      EncoderOptions options = new EncoderOptions(compression, false, true);
      ArrowRows read =
          ArrowRows.read(Encoded.column(Format.ARROW, options, sample.type(), sample.rows()));
      assertThat(read.schema()).contains(sample.arrowType());
      assertThat(read.rows()).containsExactly(sample.arrow(), "null", sample.arrow());
    }
  }

  @ParameterizedTest
  @FieldSource("SAMPLES")
  void jsonSpellsIt(Sample sample) throws IOException {
    assertThat(Encoded.column(Format.JSON, EncoderOptions.DEFAULT, sample.type(), sample.rows()))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo(
            "{\"columns\":[{\"name\":\"x\",\"type\":\"%s\"}],\"rows\":[[%s],[null],[%s]],\"report\":{\"state\":\"FINISHED\"}}",
            sample.type(), sample.json(), sample.json());
  }
}
