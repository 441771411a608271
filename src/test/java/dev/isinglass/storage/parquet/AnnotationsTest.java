package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.UUIDType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Values and bounds are held to what their annotation means.
class AnnotationsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"18, 3", "38, 3", "38, 20", "38, 37"})
  void aDecimalHasNoMoreDigitsThanItsPrecision(int stored, int stated) throws IOException {
    BigDecimal limit = BigDecimal.TEN.pow(stated);
    BigDecimal most = limit.subtract(BigDecimal.ONE);
    assertThat(Folders.rows(decimals(stored, stated, most, most.negate())))
        .containsExactly(List.of(most), List.of(most.negate()));

    for (BigDecimal beyond : List.of(limit, limit.negate())) {
      Table table = decimals(stored, stated, BigDecimal.ONE, beyond);
      assertThatThrownBy(() -> Folders.rows(table)).hasMessageContaining("beyond the range");
      assertThat(Folders.file(table, 0).interval(0).high()).isNull();
    }
  }

  @Test
  void boundsInAnUnknownOrderAreNotUsed() throws IOException {
    for (LogicalType annotation :
        List.of(LogicalType.GEOMETRY(new GeometryType()), LogicalType.UUID(new UUIDType()))) {
      Path file = write(DataType.VARBINARY, new byte[] {1}, new byte[] {2});
      assertThat(Folders.file(Folders.parquet(file), 0).interval(0).high()).isNotNull();
      Footers.edit(file, footer -> footer.schema.get(1).setLogicalType(annotation));

      assertThat(Folders.file(Folders.parquet(file), 0).interval(0).high()).isNull();
      assertThat(Folders.rowGroups(Folders.parquet(file)).getFirst().pages(0)).isEmpty();
    }
  }

  /// In 1850 Paris was 9 minutes and 21 seconds ahead, which `java.util` takes for a whole hour.
  @ParameterizedTest
  @CsvSource({
    "version=2.4.8, 0000-12-30, 0001-01-01",
    "version=2.4.8, 1500-03-10, 1500-03-01",
    "version=2.4.8, 1582-10-14, 1582-10-04",
    "version=2.4.8, 1582-10-15, 1582-10-15",
    "sql.parquet.row.metadata={}, 1582-10-14, 1582-10-04",
    "version=3.5.1 legacyDateTime=, 1582-10-14, 1582-10-04",
    "version=3.5.1 legacyINT96=, 1582-10-14, 1582-10-14",
    "version=10.0.0, 1582-10-14, 1582-10-14",
    "version=2.4.8, 1582-10-14T12:00:00.000001Z, 1582-10-04T12:00:00.000001Z",
    "version=3.5.1 legacyDateTime= timeZone=Europe/Paris, 1850-01-01T11:00:00Z, 1850-01-01T11:50:39Z",
    "version=3.5.1 legacyDateTime= timeZone=Europe/Paris, 1950-01-01T11:00:00Z, 1950-01-01T11:00:00Z"
  })
  void sparksOldCalendarIsConverted(String notes, String stored, String meant) throws IOException {
    boolean date = !stored.endsWith("Z");
    Path file =
        date
            ? write(DataType.DATE, LocalDate.parse(stored))
            : write(DataType.TIMESTAMP_TZ, Instant.parse(stored));
    Footers.edit(
        file,
        footer ->
            Stream.of(notes.split(" "))
                .map(note -> note.split("=", -1))
                .map(note -> new KeyValue("org.apache.spark." + note[0]).setValue(note[1]))
                .forEach(footer::addToKey_value_metadata));
    Table table = Folders.parquet(file);
    Object value = date ? LocalDate.parse(meant) : Instant.parse(meant);

    assertThat(Folders.file(table, 0).interval(0).contains(value)).isTrue();
    assertThat(Folders.rows(table)).containsExactly(List.of(value));
  }

  @ParameterizedTest
  @CsvSource({"false, 1582-10-04", "true, 1582-10-14"})
  void soIsHives(String proleptic, LocalDate meant) throws IOException {
    Path file = write(DataType.DATE, LocalDate.parse("1582-10-14"));
    Footers.edit(
        file,
        footer ->
            footer.addToKey_value_metadata(
                new KeyValue("writer.date.proleptic").setValue(proleptic)));

    assertThat(Folders.rows(Folders.parquet(file))).containsExactly(List.of(meant));
  }

  @Test
  void writtenTimestampsHaveTheOldAnnotationToo() throws IOException {
    LocalDateTime time = LocalDateTime.parse("2024-01-01T00:00");

    assertThat(convertedType(write(DataType.TIMESTAMP_TZ, Instant.EPOCH)))
        .isEqualTo(ConvertedType.TIMESTAMP_MICROS);
    assertThat(convertedType(write(DataType.TIMESTAMP, time)))
        .isEqualTo(ConvertedType.TIMESTAMP_MICROS);
    assertThat(convertedType(write(DataType.TIMESTAMP_NANOS, time))).isNull();
  }

  private static ConvertedType convertedType(Path file) throws IOException {
    return Footers.read(file).schema.get(1).converted_type;
  }

  private Table decimals(int stored, int stated, Object... values) throws IOException {
    return Folders.parquet(
        Footers.edit(
            write(DataType.decimal(stored, 0), values),
            footer -> footer.schema.get(1).logicalType.getDECIMAL().setPrecision(stated)));
  }

  private Path write(DataType type, Object... values) {
    return ParquetFixtures.write(
        folder.resolve("t.parquet"),
        Schema.of(new Field("x", type)),
        10,
        Stream.of(values).map(List::of).toList());
  }
}
