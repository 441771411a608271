package dev.isinglass.http.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryBodyTest {
  private static QueryBody binding(String number) {
    return QueryBody.parse(
        "application/json",
        ("{\"sql\": \"SELECT ?\", \"params\": [" + number + "]}").getBytes(UTF_8));
  }

  @Test
  void theTypeIsParsedAndAByteOrderMarkIsHeeded() {
    byte[] latin = "SELECT 'é'".getBytes(StandardCharsets.ISO_8859_1);
    assertThat(
            QueryBody.parse("text/plain; x=\"; charset=utf-8\"; Charset=\"latin1\"", latin).sql())
        .isEqualTo("SELECT 'é'");
    for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-32LE")) {
      byte[] marked = "\uFEFFSELECT 1".getBytes(Charset.forName(charset));
      assertThat(QueryBody.parse(null, marked).sql()).isEqualTo("SELECT 1");
    }
    assertThat(
            QueryBody.parse("Application/JSON ; charset=utf-8", "{\"sql\": \"x\"}".getBytes(UTF_8))
                .sql())
        .isEqualTo("x");
  }

  @Test
  void aNumberBeyondDoubleIsRefusedRatherThanBoundAsInfinity() {
    assertThat(binding("1e308").params()).containsExactly(1e308);
    for (String number : List.of("-1e400", "1e9999999999", "1.00000000000000000001e400")) {
      assertThatThrownBy(() -> binding(number)).hasMessageContaining("beyond the range of DOUBLE");
    }
  }

  @Test
  void aFractionKeepsItsSignAndItsDigits() {
    assertThat(binding("-0.0, 1e-9999999999, 0.1, 0.12345678901234567891").params())
        .containsExactly(-0.0, 0.0, 0.1, new BigDecimal("0.12345678901234567891"));
  }
}
