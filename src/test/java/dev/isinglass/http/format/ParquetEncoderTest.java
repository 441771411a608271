package dev.isinglass.http.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class ParquetEncoderTest {
  @Test
  void aRepeatedNameIsNumberedInTheFooter() throws IOException {
    Field depth = new Field("depth", DataType.BIGINT);
    byte[] file =
        Encoded.by(
            Format.PARQUET,
            EncoderOptions.DEFAULT,
            (encoder, _) -> {
              encoder.start(Schema.of(depth, depth, depth));
              encoder.endRows();
            });

    assertThat(file)
        .asString(StandardCharsets.ISO_8859_1)
        .containsSubsequence("depth", "depth_1", "depth_2");
  }
}
