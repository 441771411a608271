package dev.isinglass.storage.index;

import com.google.common.hash.Hashing;
import dev.isinglass.state.AtomicFiles;
import dev.isinglass.storage.index.Segment.Address;
import dev.isinglass.storage.learned.LearnedStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Where one table's index is kept: its segments, and a manifest that is replaced atomically.
///
/// Nothing is synced, since all is checked as it is read, and nothing here can fail a query. For
/// one thread at a time.
public final class IndexFolder {
  /// Raise this when the layout of a manifest or a segment changes.
  private static final int VERSION = 1;

  private static final System.Logger LOG = System.getLogger(IndexFolder.class.getName());
  private static final String MANIFEST = "manifest";
  private static final long LARGEST_MANIFEST = 64L << 20;

  /// How long a replaced segment stays, for the queries that are still being planned from it.
  private static final Duration GRACE = Duration.ofMinutes(1);

  private final @Nullable Path folder;
  private final int mostFolders;
  private final String identity;
  private final Map<String, Long> lastUsed = new HashMap<>();
  private boolean warned;

  /// What was found on disk.
  ///
  /// @param listed null unless the segments are all those of a whole listing
  record Manifest(IndexSnapshot files, @Nullable Instant listed) {}

  /// Names a place, without touching it.
  ///
  /// @param parent holds the folders of other tables too; null keeps nothing
  /// @param mostFolders how many of those there may be, before the oldest is deleted
  /// @param table all that decides which files are listed, and how they are read
  public IndexFolder(@Nullable Path parent, int mostFolders, List<String> table) {
    PageOutput out = new PageOutput();
    this.identity = nameFor(out.list(table, out::text).toBytes());
    this.folder = parent == null ? null : parent.resolve(identity);
    this.mostFolders = mostFolders;
  }

  static String nameFor(byte[] contents) {
    return Hashing.sha256().hashBytes(contents).toString().substring(0, 32);
  }

  Manifest load(PageCache cache) {
    List<Segment> segments = new ArrayList<>();
    Instant listed = null;
    try {
      if (folder != null && Files.exists(folder.resolve(MANIFEST))) {
        PageInput in = checkedManifest(folder.resolve(MANIFEST));
        listed = in.flag() ? Instant.ofEpochMilli(in.number()) : null;
        for (Address address : in.list(() -> new Address(in.text(), in.count(), in.number()))) {
          try {
            segments.add(Segment.load(folder, address, cache));
            lastUsed.put(address.name(), System.nanoTime());
          } catch (IOException failure) {
            listed = null;
            warn("A part of the index in " + folder + " will be rebuilt", failure);
          }
        }
      }
    } catch (IOException | RuntimeException failure) {
      warn("The index in " + folder + " will be rebuilt", failure);
      return new Manifest(IndexSnapshot.EMPTY, null);
    }
    return new Manifest(new IndexSnapshot(segments), listed);
  }

  private PageInput checkedManifest(Path file) throws IOException {
    if (Files.size(file) > LARGEST_MANIFEST) {
      throw new IOException("its manifest is too large");
    }
    byte[] bytes = Files.readAllBytes(file);
    byte[] contents = Arrays.copyOfRange(bytes, Long.BYTES, bytes.length);
    if (new PageInput(bytes).word() != PageInput.checksum(contents)) {
      throw new IOException("its manifest fails its checksum");
    }
    PageInput in = new PageInput(contents);
    if (in.count() != VERSION
        || in.count() != LearnedStore.VERSION
        || !in.text().equals(identity)) {
      throw new IOException("it is of another version");
    }
    return in;
  }

  /// A segment that cannot be written stays in memory.
  void save(Segment segment) {
    try {
      if (folder != null && segment.bytesInMemory() > 0) {
        create(folder);
      }
      if (folder != null) {
        segment.save(folder);
      }
    } catch (IOException | UncheckedIOException failure) {
      cannotWrite(failure);
    }
  }

  void save(Manifest manifest) {
    if (folder == null) {
      return;
    }
    List<Segment> segments = manifest.files().segments();
    segments.forEach(this::save);
    Instant listed = manifest.listed();
    PageOutput out = new PageOutput();
    out.number(VERSION).number(LearnedStore.VERSION).text(identity).flag(listed != null);
    if (listed != null) {
      out.number(listed.toEpochMilli());
    }
    out.list(
        segments.stream().map(Segment::address).toList(),
        at -> out.text(at.name()).number(at.headLength()).number(at.headChecksum()));
    byte[] contents = out.toBytes();
    try {
      create(folder);
      AtomicFiles.writeUnsynced(
          folder.resolve(MANIFEST),
          new PageOutput().word(PageInput.checksum(contents)).raw(contents).toBytes());
    } catch (IOException | UncheckedIOException failure) {
      cannotWrite(failure);
      forget();
    }
  }

  /// Deletes the manifest, so that a restart does not take an older listing for the last one.
  void forget() {
    try {
      if (folder != null) {
        Files.deleteIfExists(folder.resolve(MANIFEST));
      }
    } catch (IOException failure) {
      cannotWrite(failure);
    }
  }

  /// Deletes what neither snapshot uses, nor any other lately did, and what a crash left behind.
  void sweep(IndexSnapshot before, IndexSnapshot after) {
    if (folder == null || !Files.isDirectory(folder)) {
      return;
    }
    long now = System.nanoTime();
    Stream.concat(before.segments().stream(), after.segments().stream())
        .forEach(segment -> lastUsed.put(segment.address().name(), now));
    lastUsed.values().removeIf(used -> now - used > GRACE.toNanos());
    try {
      deleteFiles(folder, name -> !name.equals(MANIFEST) && !lastUsed.containsKey(name));
    } catch (IOException | UncheckedIOException failure) {
      cannotWrite(failure);
    }
  }

  /// Makes room by deleting the oldest index, which is also how those of deleted tables go.
  private void create(Path made) throws IOException {
    if (Files.isDirectory(made)) {
      return;
    }
    Files.createDirectories(made);
    List<Path> all;
    try (Stream<Path> folders = Files.list(Objects.requireNonNull(made.getParent()))) {
      all = folders.filter(Files::isDirectory).filter(other -> !other.equals(made)).toList();
    }
    if (all.size() >= mostFolders) {
      Path oldest =
          Collections.min(all, Comparator.comparingLong(it -> it.toFile().lastModified()));
      deleteFiles(oldest, _ -> true);
      Files.deleteIfExists(oldest);
    }
  }

  private static void deleteFiles(Path folder, Predicate<String> names) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(it -> names.test(it.getFileName().toString())).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  private void cannotWrite(Exception failure) {
    warn("An index cannot be kept in " + folder + ", so a restart will rebuild it", failure);
  }

  private void warn(String message, Exception failure) {
    LOG.log(
        warned ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING, message + ": " + failure);
    warned = true;
  }
}
