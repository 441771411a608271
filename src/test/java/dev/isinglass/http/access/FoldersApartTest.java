package dev.isinglass.http.access;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoldersApartTest {
  @Test
  void theStateFolderMayLieInOrAroundTheDataFolderButNotBeIt(@TempDir Path data)
      throws IOException {
    Access.requireApart(data, data.resolve("state"));
    Access.requireApart(data.resolve("state"), data);
    Path link = Files.createSymbolicLink(data.resolve("link"), data);
    assertThatThrownBy(() -> Access.requireApart(data, link)).hasMessageContaining("admin token");
  }
}
