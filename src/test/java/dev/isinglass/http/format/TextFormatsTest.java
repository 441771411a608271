package dev.isinglass.http.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextFormatsTest {
  private static String csv(boolean guard, DataType type, Object... values) throws IOException {
    EncoderOptions options = new EncoderOptions(Compression.NONE, false, guard);
    return new String(
        Encoded.column(Format.CSV, options, type, Arrays.asList(values)), StandardCharsets.UTF_8);
  }

  @Test
  void csvTellsNullFromEmptyAndQuotesWhatNeedsIt() throws IOException {
    assertThat(csv(true, DataType.VARCHAR, null, "", "a,\"b\"\n", "c;=1"))
        .isEqualTo("x\r\n\r\n\"\"\r\n\"a,\"\"b\"\"\n\"\r\n\"c;=1\"\r\n");
    assertThat(csv(true, DataType.VARCHAR, "NULL", "n/a", "nullable").lines())
        .containsExactly("x", "\"NULL\"", "\"n/a\"", "nullable");
  }

  @Test
  void csvTextNeverRunsAsAFormula() throws IOException {
    assertThat(csv(true, DataType.VARCHAR, "=1+1", "+1", "-1", "@a", " =1", "a=1").lines())
        .containsExactly("x", "'=1+1", "'+1", "'-1", "'@a", "' =1", "a=1");
    assertThat(csv(false, DataType.VARCHAR, "=1+1").lines()).containsExactly("x", "=1+1");
    assertThat(csv(true, DataType.BIGINT, -1L).lines()).containsExactly("x", "-1");
  }

  @Test
  void csvWarnsOfTheCellsThatItGuarded() throws IOException {
    Encoded.by(
        Format.CSV,
        EncoderOptions.DEFAULT,
        (encoder, memory) -> {
          encoder.start(Schema.of(new Field("x", DataType.VARCHAR)));
          assertThat(encoder.warning()).isEmpty();
          encoder.write(
              Batch.of(3, Encoded.vector(DataType.VARCHAR, List.of("+47", "a", "=1"), memory)));
          assertThat(encoder.warning().orElseThrow().detail())
              .startsWith("2 cells got a leading '");
        });
  }

  @Test
  void csvHoldsNestedValuesAsJson() throws IOException {
    assertThat(csv(true, DataType.list(DataType.BIGINT), List.of(1L, 2L)).lines())
        .containsExactly("x", "\"[1,2]\"");
  }

  @Test
  void aFailedCsvEndsInsideAQuotedFieldPastTheLastColumn() throws IOException {
    assertThat(Encoded.failed(Format.CSV))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo("x\r\n1\r\n,\"INCOMPLETE RESULT: {'code':'ARITHMETIC'}");
  }

  @Test
  void failedJsonDoesNotParse() throws IOException {
    byte[] json = Encoded.failed(Format.JSON);
    assertThat(json).endsWith(Encoded.PROBLEM);
    assertThatThrownBy(() -> new ObjectMapper().readTree(json))
        .isInstanceOf(JacksonException.class);
  }

  @Test
  void jsonStaysValidWhenAFilesTextIsNotUtf8() throws IOException {
    List<byte[]> latin1 = List.of(new byte[] {'a', (byte) 0xe9});
    byte[] json = Encoded.column(Format.JSON, EncoderOptions.DEFAULT, DataType.VARCHAR, latin1);
    assertThat(new ObjectMapper().readTree(json).at("/rows/0/0").asText()).isEqualTo("a\ufffd");
  }

  @Test
  void multipartClosesOnlyOnSuccess() throws IOException {
    byte[] body =
        Encoded.column(Format.MULTIPART, EncoderOptions.DEFAULT, DataType.BIGINT, List.of(5L));
    String text = new String(body, StandardCharsets.ISO_8859_1);
    String boundary = text.substring(0, text.indexOf('\r'));
    int arrowEnd = text.indexOf("\r\n" + boundary);
    byte[] arrow = Arrays.copyOfRange(body, text.indexOf("\r\n\r\n") + 4, arrowEnd);
    assertThat(ArrowRows.read(arrow).rows()).containsExactly("5");
    assertThat(text).endsWith("\r\n\r\n{\"state\":\"FINISHED\"}\r\n" + boundary + "--\r\n");
    assertThat(Encoded.failed(Format.MULTIPART)).endsWith(Encoded.PROBLEM);
  }
}
