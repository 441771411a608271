package dev.isinglass.storage.file;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// A data folder on this machine.
///
/// @param excluded a folder that stays out of reach even if it lies inside the data folder
public record LocalStore(Path dataFolder, @Nullable Path excluded) implements FileStore {
  @Override
  public String location() {
    return dataFolder.toAbsolutePath().normalize().toString();
  }

  @Override
  public Folder root() {
    return LocalFolder.root(dataFolder, excluded);
  }

  @Override
  public StoredFile file(String path, long size, String version) {
    Entry found = find(path).orElse(null);
    if (found instanceof UnreachableFile unreachable) {
      throw unreachable.failure();
    }
    if (found instanceof StoredFile file && file.version().equals(version)) {
      return file;
    }
    throw MalformedFileException.naming(
        path, new MalformedFileException(found == null ? GONE : CHANGED));
  }

  @Override
  public int concurrency() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Override
  public Duration freshness() {
    return Duration.ZERO;
  }
}
