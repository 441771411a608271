package dev.isinglass.storage.catalog;

import dev.isinglass.storage.file.Entry;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.file.StoredFile;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// A store in memory that notes what is asked of it, as a bucket's log would.
final class MemoryStore implements FileStore {
  private final ConcurrentSkipListMap<String, Stored> files = new ConcurrentSkipListMap<>();
  private final AtomicLong versions = new AtomicLong();

  /// The paths of the files that were opened, and of those that a listing showed.
  final Set<String> opened = ConcurrentHashMap.newKeySet();

  final Set<String> listed = ConcurrentHashMap.newKeySet();

  /// Hears of each file that is opened; it may block or throw.
  volatile Consumer<String> onOpen = _ -> {};

  /// Runs when a folder other than the root is listed.
  volatile Runnable onList = () -> {};

  private record Stored(MemorySegment bytes, String version) {}

  void put(String path, byte[] bytes) {
    files.put(path, new Stored(MemorySegment.ofArray(bytes), "v" + versions.incrementAndGet()));
  }

  void delete(String path) {
    files.remove(path);
  }

  void forgetRequests() {
    opened.clear();
    listed.clear();
  }

  @Override
  public String location() {
    return "memory://data";
  }

  @Override
  public Folder root() {
    return new Prefix("");
  }

  @Override
  public StoredFile file(String path, long size, String version) {
    return new Key(path, size, version);
  }

  @Override
  public int concurrency() {
    return 8;
  }

  @Override
  public Duration freshness() {
    return Duration.ZERO;
  }

  private final class Prefix implements Folder {
    private final String path;
    private final String prefix;

    Prefix(String path) {
      this.path = path;
      this.prefix = path.isEmpty() ? "" : path + "/";
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public void list(Predicate<String> names, Consumer<Entry> entries) {
      if (!path.isEmpty()) {
        onList.run();
      }
      String key = files.ceilingKey(prefix);
      while (key != null && key.startsWith(prefix)) {
        int slash = key.indexOf('/', prefix.length());
        String name = key.substring(prefix.length(), slash < 0 ? key.length() : slash);
        if (names.test(name)) {
          child(name).ifPresent(entries);
          if (slash < 0) {
            listed.add(key);
          }
        }
        key = slash < 0 ? files.higherKey(key) : files.ceilingKey(prefix + name + "0");
      }
    }

    @Override
    public Optional<Entry> child(String name) {
      String child = prefix + name;
      Stored stored = files.get(child);
      if (stored != null) {
        return Optional.of(new Key(child, stored.bytes.byteSize(), stored.version));
      }
      return Optional.ofNullable(files.ceilingKey(child + "/"))
          .filter(key -> key.startsWith(child + "/"))
          .map(_ -> new Prefix(child));
    }
  }

  private final class Key implements StoredFile, OpenFile {
    private final String path;
    private final long size;
    private final String version;

    Key(String path, long size, String version) {
      this.path = path;
      this.size = size;
      this.version = version;
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public String version() {
      return version;
    }

    @Override
    public boolean isSettled() {
      return true;
    }

    @Override
    public OpenFile open() {
      opened.add(path);
      onOpen.accept(path);
      return this;
    }

    @Override
    public void read(long position, MemorySegment target) {
      Stored now = files.get(path);
      if (now == null || !now.version.equals(version)) {
        throw FileDescriptions.changed(path);
      }
      MemorySegment.copy(now.bytes, position, target, 0, target.byteSize());
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
