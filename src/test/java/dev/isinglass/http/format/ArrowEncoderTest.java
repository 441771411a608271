package dev.isinglass.http.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrowEncoderTest {
  private static final Schema TEXT = Schema.of(new Field("x", DataType.VARCHAR));
  private static final EncoderOptions DICTIONARY = new EncoderOptions(Compression.NONE, true, true);

  @Test
  void anEmptyResultKeepsItsSchemaAndEndsWithTheMarker() throws IOException {
    byte[] stream =
        Encoded.by(
            Format.ARROW,
            EncoderOptions.DEFAULT,
            (encoder, _) -> {
              encoder.start(TEXT);
              encoder.finish(() -> Encoded.REPORT);
            });
    assertThat(ArrowRows.read(stream)).isEqualTo(new ArrowRows("[x: Utf8]", List.of()));
    assertThat(stream).endsWith(-1, -1, -1, -1, 0, 0, 0, 0);
  }

  @Test
  void aFailedStreamMakesTheReaderRaise() throws IOException {
    byte[] stream = Encoded.failed(Format.ARROW);
    assertThat(stream).endsWith(Encoded.PROBLEM);
    assertThatThrownBy(() -> ArrowRows.read(stream)).isInstanceOf(IOException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"ZSTD", "LZ4"})
  void buffersLargerThanABlockSurviveWhetherTheyShrinkOrNot(Compression compression)
      throws IOException {
    Random random = new Random(1);
    List<Long> values =
        IntStream.range(0, 600_000).mapToObj(row -> row < 525_000 ? 7 : random.nextLong()).toList();
    EncoderOptions options = new EncoderOptions(compression, false, true);
    byte[] stream = Encoded.column(Format.ARROW, options, DataType.BIGINT, values);
    assertThat(stream.length).isLessThan(1_000_000);
    assertThat(ArrowRows.read(stream).rows())
        .isEqualTo(values.stream().map(String::valueOf).toList());
  }

  @Test
  void whatLiesUnderANullIsNotSent() throws IOException {
    long secret = 0x5345435245545321L;
    byte[] stream =
        Encoded.by(
            Format.ARROW,
            EncoderOptions.DEFAULT,
            (encoder, memory) -> {
              Vector vector = Encoded.vector(DataType.BIGINT, List.of(1L, secret), memory);
              vector.setNull(1);
              encoder.start(Schema.of(new Field("x", DataType.BIGINT)));
              encoder.write(Batch.of(2, vector));
            });
    assertThat(stream).asString(StandardCharsets.ISO_8859_1).doesNotContain("!STERCES");
    assertThat(ArrowRows.read(stream).rows()).containsExactly("1", "null");
  }

  @Test
  void changingAndRepeatingDictionariesGiveTheSameRows() throws IOException {
    for (EncoderOptions options : List.of(EncoderOptions.DEFAULT, DICTIONARY)) {
      List<String> expected = new ArrayList<>();
      byte[] stream =
          Encoded.by(
              Format.ARROW,
              options,
              (encoder, memory) -> {
                encoder.start(TEXT);
                for (Vector vector : mixedText(memory)) {
                  IntStream.range(0, vector.size())
                      .forEach(row -> expected.add(String.valueOf(Values.get(vector, row))));
                  encoder.write(Batch.of(vector.size(), vector));
                }
                encoder.finish(() -> Encoded.REPORT);
              });
      assertThat(ArrowRows.read(stream).rows()).isEqualTo(expected);
    }
  }

  @Test
  void aDictionaryHoldsEachStringOnce() throws IOException {
    List<String> repeated = Collections.nCopies(1000, "glider");
    assertThat(Encoded.column(Format.ARROW, DICTIONARY, DataType.VARCHAR, repeated))
        .asString(StandardCharsets.ISO_8859_1)
        .containsOnlyOnce("glider");
  }

  /// Only NULLs, codes, enough unique strings to start the dictionary over, and the codes again.
  private static List<Vector> mixedText(Memory memory) {
    Vector nulls = new Vector(DataType.VARCHAR, memory);
    nulls.resetToNulls(2);
    Vector coded = new Vector(DataType.VARCHAR, memory);
    coded.resetCodes(4, Encoded.vector(DataType.VARCHAR, List.of("a", "", "a", "b"), memory));
    IntStream.range(0, 4).forEach(row -> coded.values().setInt(row, 3 - row));
    coded.setNull(0);
    List<String> unique = IntStream.range(0, 30_000).mapToObj(row -> "station " + row).toList();
    return List.of(nulls, coded, coded, Encoded.vector(DataType.VARCHAR, unique, memory), coded);
  }
}
