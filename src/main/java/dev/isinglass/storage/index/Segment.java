package dev.isinglass.storage.index;

import dev.isinglass.state.AtomicFiles;
import dev.isinglass.storage.index.PageCache.Weighed;
import dev.isinglass.storage.index.SegmentSummary.Page;
import dev.isinglass.storage.index.SegmentSummary.Slot;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The index of a run of neighbouring files. It never changes.
///
/// Its head lists the files and sums up their columns. No query can do without that, so it is held
/// compressed off the heap. Its body has a page of bounds for each column, which is read from disk
/// when needed. If that fails the bounds are unknown, which costs only time, and the segment is
/// [lost][#isLost].
public final class Segment {
  private static final System.Logger LOG = System.getLogger(Segment.class.getName());

  /// Heap for each byte of an encoded page, once it is decoded.
  private static final int GROWTH = 6;

  private final long owner = PageCache.newOwner();
  private final PageCache cache;
  private final Address address;
  private final Map<Total, Long> totals = new EnumMap<>(Total.class);
  private final String firstPath;
  private final String lastPath;
  private final MemorySegment head;
  private volatile Body body;
  private volatile boolean lost;

  /// What a manifest says of a segment. The head has the checksums of the pages.
  record Address(String name, int headLength, long headChecksum) {}

  private sealed interface Body {}

  private record OnDisk(Path file) implements Body {}

  private record InMemory(MemorySegment bytes) implements Body {}

  /// There was room neither on disk nor in memory.
  private record Dropped() implements Body {}

  private Segment(Address address, byte[] head, Body body, PageCache cache) {
    PageInput in = new PageInput(head);
    for (Total total : Total.values()) {
      totals.put(total, in.number());
    }
    this.firstPath = in.text();
    this.lastPath = in.text();
    this.address = address;
    this.head = offHeap(head);
    this.body = body;
    this.cache = cache;
  }

  static Segment unsaved(byte[] head, byte[] body, PageCache cache) {
    Address address = new Address(IndexFolder.nameFor(head), head.length, PageInput.checksum(head));
    return new Segment(address, head, new InMemory(offHeap(body)), cache);
  }

  static Segment load(Path folder, Address address, PageCache cache) throws IOException {
    Path file = folder.resolve(address.name());
    byte[] head = read(file, 0, address.headLength(), address.headChecksum());
    return new Segment(address, head, new OnDisk(file), cache);
  }

  /// Moves the body to disk, if it is in memory.
  void save(Path folder) throws IOException {
    if (body instanceof InMemory(MemorySegment bytes)) {
      Path file = folder.resolve(address.name());
      Files.createDirectories(folder);
      AtomicFiles.writeUnsynced(
          file, new PageOutput().raw(onHeap(head)).raw(onHeap(bytes)).toBytes());
      body = new OnDisk(file);
    }
  }

  long bytesInMemory() {
    return body instanceof InMemory(MemorySegment bytes) ? bytes.byteSize() : 0;
  }

  void dropBounds() {
    body = new Dropped();
  }

  Address address() {
    return address;
  }

  /// Whether its file has turned out to be damaged or gone, so that it should be made again.
  boolean isLost() {
    return lost;
  }

  public long total(Total total) {
    return totals.getOrDefault(total, 0L);
  }

  public String firstPath() {
    return firstPath;
  }

  public String lastPath() {
    return lastPath;
  }

  public SegmentSummary summary() {
    return cache.get(owner, SegmentSummary.class, () -> decodeHead(0, SegmentSummary::read));
  }

  public SegmentFiles files() {
    return cache.get(owner, SegmentFiles.class, () -> decodeHead(1, SegmentFiles::read));
  }

  /// Gives each file that has a page's column its bounds. Files with equal bounds share them.
  ///
  /// @param byFile left as it is if the page cannot be read
  /// @return roughly the heap that the bounds take
  public long readBounds(
      Page page, UnaryOperator<FileBounds> change, @Nullable FileBounds[] byFile) {
    byte[] packed = packed(page);
    if (packed == null) {
      return 0;
    }
    PageInput in = PageInput.ofCompressed(packed);
    decode(
        in, bytes -> change.apply(FileBounds.decode(bytes)), (file, found) -> byFile[file] = found);
    return (long) GROWTH * in.size();
  }

  /// The files as they were written, to be written again; empty if a page cannot be read.
  Optional<List<IndexedFile>> unpack() {
    List<Slot> slots = summary().slots();
    SegmentFiles files = files();
    // A file's bounds are in the order of its columns, which need not be that of the slots.
    List<List<Map<Integer, byte[]>>> bySlot = new ArrayList<>();
    for (Slot slot : slots) {
      bySlot.add(new ArrayList<>());
      for (Page page : slot.pages()) {
        byte[] packed = packed(page);
        if (packed == null) {
          return Optional.empty();
        }
        Map<Integer, byte[]> byFile = HashMap.newHashMap(slot.files());
        decode(PageInput.ofCompressed(packed), bytes -> bytes, byFile::put);
        bySlot.getLast().add(byFile);
      }
    }
    List<IndexedFile> unpacked = new ArrayList<>();
    for (FileEntry entry : files.entries()) {
      Integer file = unpacked.size();
      List<StoredColumn> columns = new ArrayList<>();
      List<byte[]> bounds = new ArrayList<>();
      for (int slot : files.slots(file)) {
        columns.add(slots.get(slot).column());
        bySlot.get(slot).forEach(page -> bounds.add(Objects.requireNonNull(page.remove(file))));
      }
      unpacked.add(new IndexedFile(entry, columns, bounds));
    }
    return Optional.of(unpacked);
  }

  private static <T> void decode(
      PageInput in, Function<byte[], T> decoder, BiConsumer<Integer, T> byFile) {
    List<T> distinct = in.list(() -> decoder.apply(in.bytes()));
    int file = 0;
    for (int left = in.count(); left > 0; left--) {
      file += in.count();
      byFile.accept(file, distinct.get(in.count()));
    }
  }

  private <T> Weighed<T> decodeHead(int page, Function<PageInput, T> decoder) {
    PageInput in = new PageInput(head.asByteBuffer());
    for (int total = 0; total < totals.size(); total++) {
      in.number();
    }
    // The two paths, and the pages before this one.
    for (int skipped = 0; skipped < 2 + page; skipped++) {
      in.bytes();
    }
    PageInput unpacked = PageInput.ofCompressed(in.bytes());
    return new Weighed<>(decoder.apply(unpacked), (long) GROWTH * unpacked.size());
  }

  private byte @Nullable [] packed(Page page) {
    return switch (body) {
      case Dropped _ -> null;
      case InMemory(MemorySegment bytes) -> onHeap(bytes.asSlice(page.offset(), page.length()));
      case OnDisk(Path file) -> {
        try {
          yield read(file, head.byteSize() + page.offset(), page.length(), page.checksum());
        } catch (IOException failure) {
          if (!lost) {
            LOG.log(System.Logger.Level.WARNING, "A part of an index will be rebuilt: " + failure);
          }
          lost = true;
          yield null;
        }
      }
    };
  }

  /// Not through a channel, which an interrupt would close, nor mapped, which trusts the disk.
  private static byte[] read(Path file, long offset, int length, long checksum) throws IOException {
    byte[] bytes = new byte[length];
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek(offset);
      in.readFully(bytes);
    }
    if (PageInput.checksum(bytes) != checksum) {
      throw new IOException(file + " fails its checksum");
    }
    return bytes;
  }

  private static MemorySegment offHeap(byte[] bytes) {
    return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, bytes);
  }

  private static byte[] onHeap(MemorySegment bytes) {
    return bytes.toArray(ValueLayout.JAVA_BYTE);
  }
}
