package dev.isinglass.plugin;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.PluginInfo.TriedHook;
import dev.isinglass.plugin.PluginInfo.UnverifiedHook;
import dev.isinglass.state.AtomicFiles;
import dev.isinglass.state.StateFailures;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/// The registry on disk: jars under unique names, and one index that says which of them count.
/// Replacing the index is the only commit, so a crash at any point leaves a whole state.
final class PluginStore {
  private static final int FORMAT = 2;
  private static final String BUNDLED_PREFIX = "upload-bundled-";
  private static final System.Logger LOG = System.getLogger(PluginStore.class.getName());
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  record Entry(
      PluginId id,
      String file,
      String installedAt,
      List<UnverifiedHook> unverified,
      List<TriedHook> tried) {}

  record Index(int format, List<Entry> plugins, List<SqlBodiedFunction> functions) {}

  private final Path folder;
  private final Path indexFile;
  private volatile Index index = new Index(FORMAT, List.of(), List.of());

  /// Reads the index and sweeps away what interrupted uploads left.
  PluginStore(Path folder) {
    this.folder = folder;
    indexFile = folder.resolve("registry.json");
    try {
      Files.createDirectories(folder);
      if (Files.exists(indexFile)) {
        index = read(indexFile);
      }
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "upload-*.jar")) {
        files.forEach(this::discard);
      }
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.tmp")) {
        files.forEach(this::discard);
      }
    } catch (IOException failure) {
      throw StateFailures.of(folder, failure);
    }
  }

  Index index() {
    return index;
  }

  static boolean isBundled(Entry entry) {
    return entry.file().startsWith(BUNDLED_PREFIX);
  }

  Path jarOf(Entry entry) {
    return folder.resolve(entry.file());
  }

  /// Stores a jar that does not count until a commit lists it.
  ///
  /// @param bundled whether the server brought the jar itself, which the file's name records
  Path stage(byte[] jar, boolean bundled) {
    Path file = folder.resolve((bundled ? BUNDLED_PREFIX : "upload-") + UUID.randomUUID() + ".jar");
    try {
      AtomicFiles.write(file, jar);
    } catch (IOException failure) {
      throw StateFailures.of(folder, failure);
    }
    return file;
  }

  void commit(List<Entry> plugins, List<SqlBodiedFunction> functions) {
    Index next = new Index(FORMAT, plugins, functions);
    try {
      AtomicFiles.write(indexFile, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(next));
    } catch (IOException failure) {
      throw StateFailures.of(folder, failure);
    }
    index = next;
  }

  /// Deletes a file unless the index lists it.
  void discard(Path file) {
    if (index.plugins().stream().noneMatch(entry -> jarOf(entry).equals(file))) {
      try {
        Files.deleteIfExists(file);
      } catch (IOException failure) {
        LOG.log(System.Logger.Level.WARNING, "Cannot delete {0}: {1}", file, failure);
      }
    }
  }

  private static Index read(Path file) throws IOException {
    String problem;
    try {
      JsonNode tree = JSON.readTree(Files.readAllBytes(file));
      int format = tree.path("format").asInt();
      if (format == 1) {
        // Its uploads did not count the verifier's trials.
        for (JsonNode plugin : tree.path("plugins")) {
          if (plugin instanceof ObjectNode entry) {
            entry.putArray("tried");
          }
        }
      }
      if (format == 1 || format == FORMAT) {
        return JSON.treeToValue(tree, Index.class);
      }
      problem = "has format " + format + ", and this server reads formats 1 to " + FORMAT;
    } catch (JacksonException malformed) {
      problem = "is damaged: " + malformed.getOriginalMessage();
    }
    throw new IsinglassException(ErrorCode.INTERNAL, "The plugin index " + file + " " + problem);
  }
}
