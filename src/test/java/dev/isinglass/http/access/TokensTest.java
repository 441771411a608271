package dev.isinglass.http.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensTest {
  @Test
  void aTokenGivesItsName() {
    Tokens tokens = new Tokens("root-secret", Map.of("maps", "maps-secret"));
    assertThat(tokens.nameOf("root-secret")).contains("admin");
    assertThat(tokens.nameOf("maps-secret")).contains("maps");
    assertThat(List.of("", "maps", "maps-secre", "maps-secrets"))
        .allMatch(wrong -> tokens.nameOf(wrong).isEmpty());
  }

  @Test
  void ambiguousTokensAreRefusedWithoutBeingShown() {
    assertThatThrownBy(() -> new Tokens("s3cret", Map.of("maps", "s3cret")))
        .hasMessageContaining("admin and maps")
        .hasMessageNotContaining("s3cret");
    assertThatThrownBy(() -> new Tokens("a", Map.of("admin", "b"))).hasMessageContaining("named");
    assertThatThrownBy(() -> new Tokens("a", Map.of("maps", " "))).hasMessageContaining("maps");
  }

  @Test
  void aGeneratedTokenIsPrivateAndKept(@TempDir Path state) throws IOException {
    String token = AdminTokenFile.readOrCreate(state);
    assertThat(token).hasSize(64).isEqualTo(AdminTokenFile.readOrCreate(state));
    assertThat(Files.getPosixFilePermissions(AdminTokenFile.in(state)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }
}
