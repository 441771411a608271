package dev.isinglass.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFolderTest {
  @TempDir Path data;

  /// Renaming gives the folder a second spelling on any volume, as ignoring case does on a Mac's.
  @Test
  void theStateFolderIsKnownUnderAnyName() throws IOException {
    Path state = Files.createDirectory(data.resolve(".isinglass"));
    Files.writeString(state.resolve("admin.token"), "secret");
    Files.createDirectory(data.resolve("obs"));
    Folder root = LocalFolder.root(data, state);
    Path respelled = Files.move(state, data.resolve(".ISINGLASS"));
    Files.createSymbolicLink(data.resolve("token.csv"), respelled.resolve("admin.token"));
    Files.createSymbolicLink(data.resolve("state"), respelled);

    assertThat(root.child(".ISINGLASS")).isEmpty();
    assertThat(root.child("token.csv")).containsInstanceOf(UnreachableFile.class);
    assertThat(root.child("state")).containsInstanceOf(UnreachableFile.class);
    assertThat(root.list(_ -> true))
        .filteredOn(Folder.class::isInstance)
        .extracting(Entry::path)
        .containsExactly("obs");
  }

  @Test
  void aDataFolderInsideTheStateFolderIsRead() throws IOException {
    Path inner = Files.createDirectories(data.resolve("demo/obs"));
    Files.createSymbolicLink(data.resolve("demo/again"), inner);

    assertThat(LocalFolder.root(data.resolve("demo"), data).list(_ -> true))
        .hasSize(2)
        .allMatch(Folder.class::isInstance);
  }
}
