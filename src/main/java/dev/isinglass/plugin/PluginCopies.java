package dev.isinglass.plugin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;

/// Plugins that another engine has verified and sent here. They are known by the hashes of their
/// jars, so two versions of one plugin can serve two queries at once.
public final class PluginCopies implements AutoCloseable {
  /// The least recently used beyond this many are closed with their last lease.
  private static final int KEPT = 16;

  private final Path folder;
  private final PluginLoader loader;
  private final LinkedHashMap<String, LoadedPlugin> loaded = new LinkedHashMap<>(KEPT, 0.75f, true);

  /// @param folder holds the jars while they are loaded
  public PluginCopies(Path folder, PluginOptions options) {
    this.folder = folder;
    this.loader = new PluginLoader(options);
  }

  /// The functions of these plugins. Close the snapshot after use.
  ///
  /// @param jars gives the jar of a hash that is not loaded yet
  public synchronized Functions lease(List<String> hashes, Function<String, byte[]> jars) {
    List<LoadedPlugin> plugins =
        hashes.stream()
            .map(hash -> loaded.computeIfAbsent(hash, _ -> load(hash, jars.apply(hash))))
            .toList();
    Functions functions = new Functions(new Catalog(plugins, List.of()), true);
    keepAtMost(KEPT);
    return functions;
  }

  @Override
  public synchronized void close() {
    keepAtMost(0);
    loader.awaitClosed();
  }

  private void keepAtMost(int count) {
    while (loaded.size() > count) {
      loaded.pollFirstEntry().getValue().holders().release();
    }
  }

  private LoadedPlugin load(String hash, byte[] jar) {
    try {
      Path file =
          Files.write(Files.createTempFile(Files.createDirectories(folder), hash, ".jar"), jar);
      return loader.load(file, hash, () -> FileUtils.deleteQuietly(file.toFile()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
