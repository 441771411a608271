package dev.isinglass.storage.learned;

import dev.isinglass.state.AtomicFiles;
import dev.isinglass.storage.file.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/// Keeps what was learned from data files across restarts: one entry for each file and its options.
///
/// An entry is a CRC-32C, then [#VERSION], the data file's version, and the contents. One that
/// fails any of the three is deleted. Nothing here can fail a query: it can only be slower.
public final class LearnedStore {
  /// Raise this when the layout of an entry changes, or the way that a file is read. The indexes of
  /// tables are then made again too.
  public static final int VERSION = 4;

  private static final long DEFAULT_LIMIT = 256L << 20;
  private static final int DISK_BLOCK = 4096;
  private static final System.Logger LOG = System.getLogger(LearnedStore.class.getName());

  private final @Nullable Path folder;
  private final long limit;
  private final AtomicBoolean warned = new AtomicBoolean();
  // At least the bytes on disk; negative until they have been counted.
  private long used = -1;

  /// One way of reading one version of a file.
  public record Key(StoredFile file, String format, Map<String, String> options) {}

  /// Writes an entry's contents.
  public interface Encoder {
    void write(DataOutput out) throws IOException;
  }

  /// Reads what an [Encoder] wrote.
  public interface Decoder<T> {
    T read(DataInput in) throws IOException;
  }

  private record Kept(Path path, long size, long modified) {}

  /// @param stateFolder null keeps nothing
  public LearnedStore(@Nullable Path stateFolder) {
    this(stateFolder, DEFAULT_LIMIT);
  }

  LearnedStore(@Nullable Path stateFolder, long limit) {
    this.folder = stateFolder == null ? null : stateFolder.resolve("statistics");
    this.limit = limit;
  }

  public <T> Optional<T> load(Key key, Decoder<T> decoder) {
    if (folder == null) {
      return Optional.empty();
    }
    Path entry = folder.resolve(name(key));
    try {
      if (Files.isRegularFile(entry) && Files.size(entry) <= limit) {
        byte[] bytes = Files.readAllBytes(entry);
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        if (bytes.length > Integer.BYTES
            && in.readInt() == checksum(bytes)
            && in.readInt() == VERSION
            && in.readUTF().equals(key.file().version())) {
          return Optional.of(decoder.read(in));
        }
        Files.deleteIfExists(entry);
      }
    } catch (IOException | RuntimeException failure) {
      LOG.log(System.Logger.Level.DEBUG, "Cannot read " + entry, failure);
    }
    return Optional.empty();
  }

  /// Only for what was read after the file had [settled][StoredFile#isSettled].
  public void save(Key key, Encoder encoder) {
    if (folder == null) {
      return;
    }
    try {
      ByteArrayOutputStream buffer = new ByteArrayOutputStream();
      DataOutput out = new DataOutputStream(buffer);
      out.writeInt(0);
      out.writeInt(VERSION);
      out.writeUTF(key.file().version());
      encoder.write(out);
      byte[] bytes = buffer.toByteArray();
      if (bytes.length <= limit / 4) {
        ByteBuffer.wrap(bytes).putInt(checksum(bytes));
        Files.createDirectories(folder);
        makeRoom(folder, bytes.length);
        AtomicFiles.writeUnsynced(folder.resolve(name(key)), bytes);
      }
    } catch (IOException | UncheckedIOException failure) {
      LOG.log(
          warned.getAndSet(true) ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
          "Statistics cannot be kept in "
              + folder
              + ", so a restart will relearn them: "
              + failure);
    }
  }

  /// Deletes the oldest entries, which is also how those of deleted files go.
  private synchronized void makeRoom(Path entries, long bytes) throws IOException {
    if (used < 0 || used + onDisk(bytes) > limit) {
      List<Kept> kept = list(entries);
      used = kept.stream().mapToLong(Kept::size).sum();
      for (int oldest = 0; used + onDisk(bytes) > limit / 4 * 3 && oldest < kept.size(); oldest++) {
        Files.deleteIfExists(kept.get(oldest).path());
        used -= kept.get(oldest).size();
      }
    }
    used += onDisk(bytes);
  }

  private static List<Kept> list(Path entries) throws IOException {
    List<Kept> kept = new ArrayList<>();
    try (var paths = Files.newDirectoryStream(entries)) {
      for (Path path : paths) {
        try {
          kept.add(
              new Kept(path, onDisk(Files.size(path)), Files.getLastModifiedTime(path).toMillis()));
        } catch (NoSuchFileException _) {
          // Another thread's temporary file has been renamed.
        }
      }
    }
    kept.sort(Comparator.comparingLong(Kept::modified));
    return kept;
  }

  private static long onDisk(long bytes) {
    return Math.ceilDiv(bytes, DISK_BLOCK) * DISK_BLOCK;
  }

  private static int checksum(byte[] entry) {
    CRC32C checksum = new CRC32C();
    checksum.update(entry, Integer.BYTES, entry.length - Integer.BYTES);
    return (int) checksum.getValue();
  }

  private static String name(Key key) {
    List<String> parts =
        new ArrayList<>(List.of(key.file().path(), key.format().toUpperCase(Locale.ROOT)));
    new TreeMap<>(key.options()).forEach((name, value) -> parts.addAll(List.of(name, value)));
    return DigestUtils.sha256Hex(
        parts.stream().map(part -> part.length() + ":" + part).collect(Collectors.joining()));
  }
}
