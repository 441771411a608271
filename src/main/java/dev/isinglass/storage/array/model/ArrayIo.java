package dev.isinglass.storage.array.model;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.HeldFile;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/// One thread's access to the files of datasets, and its scratch space.
public final class ArrayIo implements AutoCloseable {
  /// Metadata and other short reads are served from pages of this size.
  public static final int PAGE = 64 << 10;

  /// The most metadata that a dataset may have. A file that refers to itself runs into this too.
  public static final int MOST_METADATA = 32 << 20;

  private static final int REMEMBERED_BYTES = 2 << 20;

  private final Memory memory;
  private final HeldFile held = new HeldFile();
  private final Buffer[] stages;
  private final LinkedHashMap<Key, Remembered> remembered = new LinkedHashMap<>(16, 0.75f, true);
  private long rememberedBytes;
  private long allowance = Long.MAX_VALUE;

  private @Nullable StoredFile pagedFile;
  private long pageStart;
  private byte[] page = new byte[0];

  private record Key(StoredFile file, long position, Class<?> type) {}

  private record Remembered(Object value, long bytes) {}

  public ArrayIo(Memory memory) {
    this.memory = memory;
    this.stages = new Buffer[] {memory.buffer(), memory.buffer()};
  }

  public Memory memory() {
    return memory;
  }

  Buffer stage(int index) {
    return stages[index];
  }

  /// Runs a parser of metadata, which may [#spend] only what an honest dataset of `bytes` needs.
  public <T> T parsing(long bytes, Supplier<T> parser) {
    allowance = Math.min(MOST_METADATA, (1 << 20) + 64 * Math.min(bytes, MOST_METADATA));
    try {
      return parser.get();
    } finally {
      allowance = Long.MAX_VALUE;
    }
  }

  /// Counts work, or heap, that metadata asks for.
  public void spend(long bytes) {
    allowance -= bytes;
    if (bytes < 0 || allowance < 0) {
      throw new MalformedFileException(
          "its metadata refers to itself, or is over the limit of %d MiB"
              .formatted(MOST_METADATA >> 20));
    }
  }

  /// A piece of metadata.
  public byte[] bytes(StoredFile file, long position, long length) {
    checkRange(file, position, length);
    spend(length > MOST_METADATA ? -1 : length + 16);
    byte[] bytes = new byte[(int) length];
    if (length > PAGE) {
      held.open(file).read(position, MemorySegment.ofArray(bytes));
      return bytes;
    }
    for (int done = 0; done < length; ) {
      int start = turnTo(file, position + done);
      int count = Math.min(bytes.length - done, page.length - start);
      System.arraycopy(page, start, bytes, done, count);
      done += count;
    }
    return bytes;
  }

  public void copy(StoredFile file, long position, long length, Buffer target, long at) {
    checkRange(file, position, length);
    // A small file is read once, for all its variables.
    if (file.size() <= PAGE) {
      copyThroughPages(file, position, length, target, at);
    } else {
      held.open(file).read(position, target.segment().asSlice(at, length));
    }
  }

  /// As [#copy], for short reads that lie close together.
  public void copyThroughPages(
      StoredFile file, long position, long length, Buffer target, long at) {
    checkRange(file, position, length);
    for (long done = 0; done < length; ) {
      int start = turnTo(file, position + done);
      int count = (int) Math.min(length - done, page.length - start);
      target.copyFrom(page, start, at + done, count);
      done += count;
    }
  }

  public void readFrom(BlockBytes bytes) {
    held.readFrom(bytes);
  }

  /// Names what [#copy] will read or, if `paged`, what [#copyThroughPages] will.
  static void name(StoredFile file, long position, long length, boolean paged, BlockBytes bytes) {
    if (paged || file.size() <= PAGE) {
      long start = position & -PAGE;
      bytes.name(file, start, ((position + length + PAGE - 1) & -PAGE) - start);
    } else {
      bytes.name(file, position, length);
    }
  }

  /// Makes [#page] the one that holds a position, and gives the position within it.
  private int turnTo(StoredFile file, long position) {
    long start = position & -PAGE;
    if (start != pageStart || !file.equals(pagedFile)) {
      int length = (int) Math.min(PAGE, file.size() - start);
      page =
          remember(
              file, start, byte[].class, () -> held.open(file).read(start, length), b -> b.length);
      pagedFile = file;
      pageStart = start;
    }
    return (int) (position - start);
  }

  /// What was made of the bytes at a position, made again once it has been forgotten.
  public <T> T remember(
      StoredFile file, long position, Class<T> type, Supplier<T> make, ToIntFunction<T> bytes) {
    Key key = new Key(file, position, type);
    Remembered known = remembered.get(key);
    if (known != null) {
      return type.cast(known.value());
    }
    T value = make.get();
    while (rememberedBytes > REMEMBERED_BYTES) {
      rememberedBytes -= Objects.requireNonNull(remembered.pollFirstEntry()).getValue().bytes();
    }
    Remembered entry = new Remembered(value, 256L + bytes.applyAsInt(value));
    remembered.put(key, entry);
    rememberedBytes += entry.bytes();
    return value;
  }

  void checkRange(StoredFile file, long position, long length) {
    if (position < 0 || length < 0 || length > file.size() - position) {
      throw new MalformedFileException("it is cut short, or points to bytes outside itself");
    }
  }

  public long bytesRead() {
    return held.bytesRead();
  }

  @Override
  public void close() {
    held.close();
  }
}
