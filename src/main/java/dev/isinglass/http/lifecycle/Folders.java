package dev.isinglass.http.lifecycle;

import dev.isinglass.demo.DemoArchive;
import dev.isinglass.http.settings.Settings;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.LocalStore;
import dev.isinglass.storage.s3.BucketStore;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Prepares the folders that the server works in.
final class Folders {
  private static final System.Logger LOG = System.getLogger(Folders.class.getName());
  private static final int PROGRESS_LINES = 8;

  private Folders() {}

  /// The configured bucket or folder, or else the demo archive, which is written if it is not
  /// there.
  static FileStore data(Settings settings) throws IOException {
    return settings.data().filter(BucketStore::isBucket).isPresent()
        ? Buckets.open(settings.data().get(), settings.s3())
        : new LocalStore(folder(settings), settings.state());
  }

  private static Path folder(Settings settings) throws IOException {
    if (settings.data().isEmpty()) {
      return demo(settings.state().resolve("demo"));
    }
    Path data = Path.of(settings.data().get());
    if (!Files.isDirectory(data) || !Files.isReadable(data)) {
      throw new ConfigurationException(
          "The data folder " + data + " is no folder that can be read");
    }
    return data;
  }

  static void deleteTree(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.toList().reversed()) {
          Files.delete(path);
        }
      }
    }
  }

  private static Path demo(Path folder) throws IOException {
    if (!DemoArchive.isIn(folder)) {
      int files = DemoArchive.FULL.files();
      LOG.log(Level.INFO, "Writing a demo archive to " + folder);
      DemoArchive.FULL.write(
          folder,
          written -> {
            if (written % (files / PROGRESS_LINES) == 0) {
              LOG.log(Level.INFO, "  " + written + " of " + files + " files");
            }
          });
    }
    return folder;
  }
}
