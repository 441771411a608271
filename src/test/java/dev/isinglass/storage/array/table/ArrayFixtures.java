package dev.isinglass.storage.array.table;

import dev.isinglass.storage.file.ClaimedFolder;
import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.LocalFolder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.netcdf.NetCdfFormat;
import dev.isinglass.storage.zarr.ZarrFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/// The files that `src/test/resources/arrays/write_fixtures.py` makes.
public final class ArrayFixtures {
  private ArrayFixtures() {}

  /// They are dated long ago, so that what scans learn of them is kept.
  public static Path unpack(Path folder) {
    try (ZipFile archive = new ZipFile("src/test/resources/arrays/fixtures.zip")) {
      for (ZipEntry entry : Collections.list(archive.entries())) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(archive.getInputStream(entry), file);
        Files.setLastModifiedTime(file, entry.getLastModifiedTime());
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ArrayFormat format(Path path) {
    return Files.isDirectory(path) ? new ZarrFormat() : new NetCdfFormat();
  }

  static StoredFile stored(Path path) {
    Entry entry =
        LocalFolder.root(path.getParent(), null).child(path.getFileName().toString()).orElseThrow();
    return entry instanceof Folder folder
        ? ClaimedFolder.of(folder, new ZarrFormat().folderDocuments())
        : (StoredFile) entry;
  }
}
