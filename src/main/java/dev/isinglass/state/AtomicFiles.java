package dev.isinglass.state;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/// Writes files so that a crash leaves the old contents or the new, and at worst a `.tmp` file.
public final class AtomicFiles {
  private AtomicFiles() {}

  /// For checksummed caches, which must not wait for the disk: readers see the old contents or the
  /// new, but a power cut may leave neither.
  public static void writeUnsynced(Path file, byte[] contents) throws IOException {
    replace(file, contents, StandardOpenOption.CREATE_NEW);
  }

  private static void replace(Path file, byte[] contents, StandardOpenOption... options)
      throws IOException {
    Path temporary = file.resolveSibling(UUID.randomUUID() + ".tmp");
    try {
      Files.write(temporary, contents, options);
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  public static void write(Path file, byte[] contents) throws IOException {
    replace(file, contents, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
    try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling("."))) {
      folder.force(true);
    } catch (IOException unsupported) {
      // The rename has happened, so this must not read as a failed write.
      System.getLogger(AtomicFiles.class.getName())
          .log(System.Logger.Level.DEBUG, "Cannot sync the folder of " + file, unsupported);
    }
  }
}
