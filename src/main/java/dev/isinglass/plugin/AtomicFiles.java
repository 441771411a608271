package dev.isinglass.plugin;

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

  public static void write(Path file, byte[] contents) throws IOException {
    Path temporary = file.resolveSibling(UUID.randomUUID() + ".tmp");
    try {
      Files.write(temporary, contents, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling("."))) {
      folder.force(true);
    } catch (IOException unsupported) {
      // The rename has happened, so this must not read as a failed write.
      System.getLogger(AtomicFiles.class.getName())
          .log(System.Logger.Level.DEBUG, "Cannot sync the folder of " + file, unsupported);
    }
  }
}
