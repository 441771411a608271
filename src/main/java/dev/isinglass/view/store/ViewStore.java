package dev.isinglass.view.store;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.state.AtomicFiles;
import dev.isinglass.state.StateFailures;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// The views on disk: files of rows under unique names, and one index that says which of them
/// count. Replacing the index is the only commit, so a crash at any point leaves a whole state. A
/// file is deleted once neither the index nor a lease lists it.
public final class ViewStore {
  private static final int FORMAT = 1;
  private static final System.Logger LOG = System.getLogger(ViewStore.class.getName());
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  record Index(int format, List<StoredView> views, Map<String, Published.Comments> comments) {}

  private final Path folder;
  private final Path indexFile;

  /// The store itself is one holder of the current state.
  private final Multiset<Published> holders = HashMultiset.create();

  private volatile Published current;

  /// Reads the index, and sweeps away what interrupted builds left.
  public ViewStore(Path folder) {
    this.folder = folder;
    this.indexFile = folder.resolve("views.json");
    try {
      current = Files.exists(indexFile) ? read(indexFile) : Published.NOTHING;
      holders.add(current);
      if (Files.exists(folder)) {
        sweep(current.files().collect(Collectors.toSet()));
      }
    } catch (IOException failure) {
      throw StateFailures.of(folder, failure);
    }
  }

  public Path folder() {
    return folder;
  }

  /// For its names and texts; take a [#lease] to read its files.
  public Published current() {
    return current;
  }

  /// The current state, whose files stay until it is given to [#release].
  public synchronized Published lease() {
    holders.add(current);
    return current;
  }

  public void release(Published leased) {
    Set<String> unused;
    synchronized (this) {
      if (holders.remove(leased, 1) > 1) {
        return;
      }
      unused = leased.files().collect(Collectors.toCollection(HashSet::new));
      holders.elementSet().stream().flatMap(Published::files).forEach(unused::remove);
    }
    unused.forEach(this::discard);
  }

  /// Stores a state and makes it the current one. Commits must not overlap, and the files that it
  /// lists must be on the disk.
  public void commit(Published next) {
    try {
      Files.createDirectories(folder);
      Index index = new Index(FORMAT, next.views(), next.comments());
      AtomicFiles.write(indexFile, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(index));
    } catch (IOException failure) {
      throw StateFailures.of(folder, failure);
    }
    Published last = current;
    synchronized (this) {
      holders.add(next);
      current = next;
    }
    release(last);
  }

  /// Deletes a file that no state lists.
  public void discard(String file) {
    try {
      Files.deleteIfExists(folder.resolve(file));
    } catch (IOException failure) {
      LOG.log(System.Logger.Level.WARNING, "Cannot delete {0}: {1}", file, failure);
    }
  }

  private void sweep(Set<String> listed) throws IOException {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder, "*.{parquet,sources,tmp}")) {
      for (Path file : files) {
        if (!listed.contains(file.getFileName().toString())) {
          discard(file.getFileName().toString());
        }
      }
    }
  }

  private static Published read(Path file) throws IOException {
    String problem;
    try {
      JsonNode tree = JSON.readTree(Files.readAllBytes(file));
      int format = tree.path("format").asInt();
      if (format == FORMAT) {
        Index index = JSON.treeToValue(tree, Index.class);
        return new Published(index.views(), index.comments());
      }
      problem = "has format " + format + ", and this server reads format " + FORMAT;
    } catch (JacksonException malformed) {
      problem = "is damaged: " + malformed.getOriginalMessage();
    }
    throw new IsinglassException(ErrorCode.INTERNAL, "The index of views " + file + " " + problem);
  }
}
