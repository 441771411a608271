package dev.isinglass.storage.parquet;

import static dev.isinglass.storage.parquet.Footers.littleEndian;
import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatisticsTest {
  private static final Interval ANY_BIGINT = Interval.all(SqlType.BIGINT);

  @TempDir Path folder;
  private int files;

  @Test
  void aMissingNullCountIsNotZero() throws IOException {
    assertThat(interval(write(DataType.BIGINT, 1L, 2L))).isEqualTo(Interval.of(1L, 2L, false));
    assertThat(stated(write(DataType.BIGINT, 1L, null, 2L), Statistics::unsetNull_count))
        .isEqualTo(Interval.of(1L, 2L, true));
  }

  @Test
  void missingBoundsAreNotAllNull() throws IOException {
    assertThat(
            stated(
                write(DataType.BIGINT, 1L, null),
                s -> s.setMin_value((byte[]) null).unsetMax_value()))
        .isEqualTo(ANY_BIGINT);
    assertThat(interval(write(WriterOptions.DEFAULT.withStatistics(false), DataType.BIGINT, 1L)))
        .isEqualTo(ANY_BIGINT);
    assertThat(interval(write(DataType.BIGINT, null, null)))
        .isEqualTo(Interval.onlyNull(SqlType.BIGINT));
  }

  @Test
  void impossibleStatisticsAreIgnored() throws IOException {
    List<Consumer<Statistics>> mistakes =
        List.of(
            s -> s.setMin_value(littleEndian(9, 8)),
            s -> s.setMax_value(littleEndian(9, 3)),
            s -> s.setNull_count(3),
            s -> s.setNull_count(2));
    for (Consumer<Statistics> mistake : mistakes) {
      assertThat(stated(write(DataType.BIGINT, 1L, 2L), mistake)).isEqualTo(ANY_BIGINT);
    }
  }

  @Test
  void oneNaNBoundDiscreditsBoth() throws IOException {
    Interval values =
        stated(
            write(DataType.DOUBLE, 1.0, NaN, 2.0),
            s -> s.setMax_value(littleEndian(Double.doubleToLongBits(NaN), 8)).unsetNan_count());

    assertThat(values).isEqualTo(Interval.all(SqlType.DOUBLE).withNull(false));
  }

  @Test
  void boundsLeaveNaNOutSoOnlyACountRulesItOut() throws IOException {
    assertThat(interval(write(DataType.DOUBLE, 3.0, NaN)))
        .isEqualTo(Interval.of(3, 3, false, true));
    assertThat(interval(write(DataType.REAL, 3.0))).isEqualTo(Interval.point(3.0));
    assertThat(interval(write(DataType.DOUBLE, NaN, null)))
        .isEqualTo(Interval.point(NaN).withNull(true));
    assertThat(stated(write(DataType.DOUBLE, 3.0), Statistics::unsetNan_count).mayBeNaN()).isTrue();
  }

  @Test
  void onlyAScanOfAWholeChunkLearnsThatItHasNoNaN() throws IOException {
    for (DataType type : List.of(DataType.REAL, DataType.DOUBLE)) {
      for (double last : new double[] {Double.POSITIVE_INFINITY, NaN}) {
        Path file = write(type, 1.0, null, Double.NEGATIVE_INFINITY, last);
        Path edited = editStatistics(file, Statistics::unsetNan_count);
        Table table = Folders.parquet(Files.setLastModifiedTime(edited, FileTime.fromMillis(0)));

        Folders.rows(table, List.of(0), _ -> List.of(new RowRange(0, 3)));
        assertThat(Folders.file(Folders.again(table), 0).interval(0).mayBeNaN()).isTrue();
        Folders.rows(table);
        assertThat(Folders.file(Folders.again(table), 0).interval(0).mayBeNaN())
            .isEqualTo(Double.isNaN(last));
      }
    }
  }

  @Test
  void aBloomFilterFindsEitherZeroUnderBoth() {
    WriterOptions bloom = WriterOptions.DEFAULT.withBloomColumns("x");
    for (DataType type : List.of(DataType.REAL, DataType.DOUBLE)) {
      for (double zero : new double[] {0.0, -0.0}) {
        RowGroup group = group(write(bloom, type, zero, 5.0));

        assertThat(group.mightContain(0, -zero)).isTrue();
        assertThat(group.mightContain(0, 2.0)).isFalse();
      }
    }
  }

  @Test
  void aBloomFilterIsAskedInItsOwnFilesType() {
    WriterOptions bloom = WriterOptions.DEFAULT.withBloomColumns("x");
    write(bloom, DataType.INTEGER, 1L, 9L);
    write(bloom, DataType.BIGINT, (1L << 53) + 1);
    RowGroup narrow = Folders.rowGroups(wholeFolder()).getFirst();
    assertThat(narrow.mightContain(0, 9L)).isTrue();
    assertThat(narrow.mightContain(0, 5L)).isFalse();

    write(bloom, DataType.DOUBLE, 0.5);
    assertThat(StatisticsCheck.pagesChecked(wholeFolder())).isEqualTo(3);
  }

  @Test
  void unsignedIntegersOrderAsUnsigned() throws IOException {
    Path file = write(DataType.INTEGER, 1L, (long) (int) 4_000_000_000L);
    Footers.edit(file, footer -> footer.schema.get(1).setConverted_type(ConvertedType.UINT_32));
    editStatistics(
        file,
        s -> s.setMin_value(littleEndian(1, 4)).setMax_value(littleEndian(4_000_000_000L, 4)));

    assertThat(interval(file)).isEqualTo(Interval.of(1L, 4_000_000_000L, false));
    assertThat(stated(file, StatisticsTest::deprecate)).isEqualTo(ANY_BIGINT.withNull(false));
  }

  @Test
  void stringsOrderByTheirBytes() {
    Interval values = interval(write(DataType.VARCHAR, "\uD83D\uDE00", "\uFFFD"));

    assertThat(values.low()).isEqualTo("\uFFFD");
    assertThat(values.high()).isEqualTo("\uD83D\uDE00");
  }

  @Test
  void deprecatedBoundsServeOnlySignedNumbers() throws IOException {
    assertThat(stated(write(DataType.BIGINT, -1L, 2L), StatisticsTest::deprecate))
        .isEqualTo(Interval.of(-1L, 2L, false));
    assertThat(stated(write(DataType.VARCHAR, "a", "b"), StatisticsTest::deprecate).low()).isNull();
    assertThat(
            stated(write(DataType.decimal(20, 0), BigDecimal.ONE), StatisticsTest::deprecate).low())
        .isNull();
  }

  @Test
  void stringBoundsNeedAStatedOrder() throws IOException {
    Path file = Footers.edit(write(DataType.VARCHAR, "a", "b"), FileMetaData::unsetColumn_orders);

    assertThat(interval(file).low()).isNull();
    assertThat(group(file).pages(0)).isEmpty();
  }

  @Test
  void aTruncatedBoundIsOnlyABound() throws IOException {
    String text = "é".repeat(100);
    Interval truncated = interval(write(DataType.VARCHAR, text));
    assertThat(truncated.contains(text)).isTrue();
    assertThat(truncated.isPoint()).isFalse();

    byte[] halfACharacter = Arrays.copyOf(text.getBytes(UTF_8), 3);
    assertThat(
            stated(
                write(DataType.VARCHAR, text),
                s -> s.setMin_value(halfACharacter).setMax_value(halfACharacter)))
        .isEqualTo(Interval.of(SqlType.VARCHAR, "é", null).withNull(false));
  }

  @Test
  void negativeDecimalBoundsKeepTheirSign() throws IOException {
    BigDecimal low = new BigDecimal("-2.50");
    Path file = write(DataType.decimal(30, 2), low, new BigDecimal("1.00"));
    assertThat(interval(file).low()).isEqualTo(low);

    Footers.edit(file, footer -> footer.setCreated_by("parquet-cpp-arrow version 3.0.0"));
    assertThat(interval(file).low()).isNull();
  }

  @Test
  void int96BoundsAreNotTrusted() throws IOException {
    Path file =
        Footers.edit(
            write(DataType.BIGINT, 1L),
            footer -> {
              footer.schema.get(1).setType(Type.INT96);
              Footers.firstChunk(footer)
                  .meta_data
                  .setType(Type.INT96)
                  .statistics
                  .setMin_value(new byte[12])
                  .setMax_value(new byte[12]);
            });

    assertThat(interval(file)).isEqualTo(Interval.all(SqlType.TIMESTAMP).withNull(false));
  }

  @Test
  void thePageIndexGivesEachPagesRowsAndValues() {
    assertThat(group(paged()).pages(0))
        .containsExactly(
            new RowGroup.Page(0, Interval.of(1L, 2L, false)),
            new RowGroup.Page(2, Interval.onlyNull(SqlType.BIGINT)),
            new RowGroup.Page(4, Interval.of(5L, 5L, true)));
  }

  @Test
  void aPageIndexThatContradictsItselfIsIgnored() throws IOException {
    List<Consumer<ColumnIndex>> mistakes =
        List.of(
            index -> index.null_pages.set(0, true),
            index -> index.null_counts.set(2, 0L),
            index -> index.min_values.set(0, ByteBuffer.wrap(littleEndian(3, 8))),
            index -> index.max_values.removeLast(),
            index -> index.setBoundary_order(BoundaryOrder.DESCENDING),
            index -> {
              index.min_values.set(2, ByteBuffer.wrap(littleEndian(70, 8)));
              index.max_values.set(2, ByteBuffer.wrap(littleEndian(70, 8)));
            });
    assertThat(group(Footers.editPageIndex(paged(), _ -> {})).pages(0)).hasSize(3);
    for (Consumer<ColumnIndex> mistake : mistakes) {
      assertThat(group(Footers.editPageIndex(paged(), mistake)).pages(0)).isEmpty();
    }
  }

  @Test
  void distinctValuesComeFromStatedCountsOrIntegerRanges() throws IOException {
    Path words = write(DataType.VARCHAR, "a", "b", "a", "b", "a");
    assertThat(Folders.parquet(words).distinctValues(0)).isEmpty();
    assertThat(
            Folders.parquet(editStatistics(words, s -> s.setDistinct_count(2))).distinctValues(0))
        .hasValue(2);
    assertThat(Folders.parquet(write(DataType.BIGINT, 7L, 9L, 7L, 9L)).distinctValues(0))
        .hasValue(3);
  }

  private static void deprecate(Statistics stated) {
    stated.setMin(stated.getMin_value()).setMax(stated.getMax_value());
    stated.unsetMin_value();
    stated.unsetMax_value();
  }

  private Path paged() {
    return write(
        WriterOptions.DEFAULT.withPageRows(2), DataType.BIGINT, 1L, 2L, null, null, 5L, null);
  }

  private Path write(DataType type, Object... values) {
    return write(WriterOptions.DEFAULT, type, values);
  }

  private Path write(WriterOptions options, DataType type, Object... values) {
    return ParquetFixtures.write(
        folder.resolve("t/" + files++ + ".parquet"),
        Schema.of(new Field("x", type)),
        options,
        Arrays.stream(values).map(Collections::singletonList).toList());
  }

  private Table wholeFolder() {
    return Folders.table(folder, "t");
  }

  private static Path editStatistics(Path file, Consumer<Statistics> change) throws IOException {
    return Footers.edit(
        file, footer -> change.accept(Footers.firstChunk(footer).meta_data.statistics));
  }

  private static Interval stated(Path file, Consumer<Statistics> change) throws IOException {
    return interval(editStatistics(file, change));
  }

  private static Interval interval(Path file) {
    return group(file).interval(0);
  }

  private static RowGroup group(Path file) {
    return Folders.rowGroups(Folders.parquet(file)).getFirst();
  }
}
