package dev.isinglass.http.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
    assertThatThrownBy(() -> binding("-1e400")).hasMessageContaining("beyond the range of DOUBLE");
  }
}
