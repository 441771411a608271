package dev.isinglass.http.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ExposureTest {
  private static final Exposure LOCAL = Exposure.of("127.0.0.1", List.of());
  private static final Exposure PROXIED = Exposure.of("127.0.0.1", List.of("Data.example.org"));
  private static final Exposure PUBLIC = Exposure.of("0.0.0.0", List.of());

  @Test
  void onlyAPrivateLoopbackServerIsOpenByDefault() {
    assertThat(LOCAL.allowsAnonymous(Optional.empty(), false)).isTrue();
    assertThat(LOCAL.allowsAnonymous(Optional.empty(), true)).isFalse();
    assertThat(LOCAL.allowsAnonymous(Optional.of(false), false)).isFalse();
    for (Exposure reachable : List.of(PROXIED, PUBLIC)) {
      assertThatThrownBy(() -> reachable.allowsAnonymous(Optional.empty(), false))
          .hasMessageContaining("ISINGLASS_ANONYMOUS");
      assertThat(reachable.allowsAnonymous(Optional.empty(), true)).isFalse();
      assertThat(reachable.allowsAnonymous(Optional.of(true), false)).isTrue();
    }
  }

  @Test
  void loopbackAnswersOnlyToItsOwnNames() {
    assertThat(List.of("localhost", "LOCALHOST:8080", "127.0.0.1:1", "[::1]:8080"))
        .allMatch(LOCAL::acceptsHost);
    assertThat(List.of("example.org", "localhost.example.org", "127.0.0.1.example.org:80", ""))
        .noneMatch(LOCAL::acceptsHost);
    assertThat(PROXIED.acceptsHost("data.example.org:443")).isTrue();
    assertThat(PUBLIC.acceptsHost("example.org")).isTrue();
  }

  @Test
  void onlyTheServersOwnPagesMayCallIt() {
    assertThat(LOCAL.acceptsOrigin("http://localhost:8080", "localhost:8080")).isTrue();
    assertThat(List.of("http://localhost:3000", "https://example.org", "null", "localhost:8080"))
        .noneMatch(origin -> LOCAL.acceptsOrigin(origin, "localhost:8080"));
    assertThat(PROXIED.acceptsOrigin("https://data.example.org", "127.0.0.1:8080")).isTrue();
  }
}
