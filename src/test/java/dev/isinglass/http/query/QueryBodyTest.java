package dev.isinglass.http.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryBodyTest {
  private static QueryBody binding(String number) {
    return QueryBody.parse(
        "application/json",
        ("{\"sql\": \"SELECT ?\", \"params\": [" + number + "]}").getBytes(UTF_8));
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
