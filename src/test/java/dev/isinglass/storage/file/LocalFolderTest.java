package dev.isinglass.storage.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
  void aListedFileIsOpenedAgainOnlyInItsVersion() throws IOException {
    Path file = Files.writeString(Files.createDirectories(data.resolve("t/x")).resolve("a"), "old");
    Files.writeString(Files.createDirectories(data.resolve("t/hidden")).resolve("b"), "");
    FileStore store = new LocalStore(data.resolve("t"), null);
    List<StoredFile> listed = new ArrayList<>();
    store.root().walk((_, name) -> !name.equals("hidden"), listed::add);
    assertThat(listed).extracting(Entry::path).containsExactly("x/a");
    String version = listed.getFirst().version();

    assertThat(store.file("x/a", 3, version)).isEqualTo(listed.getFirst());
    assertThatThrownBy(() -> store.file("../t/x/a", 3, version)).hasMessageContaining("no longer");
    Files.writeString(file, "newer");
    assertThatThrownBy(() -> store.file("x/a", 3, version)).hasMessageContaining("changed");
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
