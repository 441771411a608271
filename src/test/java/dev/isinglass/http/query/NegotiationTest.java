package dev.isinglass.http.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.http.format.Format;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NegotiationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                                     | ARROW
          */*                                        | ARROW
          application/json, text/plain, */*          | JSON
          */*, Text/CSV; charset=utf-8               | CSV
          text/csv, application/json                 | CSV
          text/csv;q=0.5, application/json           | JSON
          text/*                                     | CSV
          text/html, */*; q=.2                       | ARROW
          application/vnd.apache.arrow.stream;q=0, */* | JSON
          application/vnd.apache.parquet             | PARQUET
          """)
  void theClientsPreferenceWins(String accept, Format expected) {
    assertThat(Negotiation.choose(accept)).isEqualTo(expected);
  }

  @Test
  void aRefusalListsTheFormats() {
    assertThatThrownBy(() -> Negotiation.choose("text/html")).hasMessageContaining("text/csv");
  }
}
