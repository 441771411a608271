package dev.isinglass.storage.catalog;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Field;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.Draws;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.catalog.FileDescriptions.Description;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.BlockReader.Request;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Delivers any file's rows in the table's schema: widened, with NULL for the columns that the file
/// lacks, and with the values that its path holds.
final class MergedReader implements TableReader, Batch {
  private static final int[] FIRST_ROW = new int[Batch.CAPACITY];

  private final Memory memory;
  private final FileDescriptions files;
  private final Listener listener;
  private final Slot[] slots;
  private final Map<StorageFormat, BlockReader> readers = new HashMap<>();
  private @Nullable ScanTask task;
  private @Nullable Description file;
  private @Nullable BlockReader reader;
  private @Nullable BlockBytes fetched;
  private Batch stored = Batch.of(0);
  private List<RowRange> ranges = List.of();

  /// How many rows of the ranges came before the current batch, and how many with it.
  private long before;

  private long delivered;

  /// Hears what reading shows of files.
  interface Listener {
    Listener NONE = new Listener() {};

    /// The reader is done with a file, for now.
    default void left(String path, FileContents contents) {}

    default void failed(String path, IsinglassException failure) {}
  }

  /// One column of the batches.
  private final class Slot {
    final Field field;
    ScanTask.Origin origin = ScanTask.Origin.NULL;
    // Its place in the format's batches, or -1.
    int position;
    @Nullable Vector current;
    @Nullable Vector converted;
    @Nullable Vector constant;
    boolean constantReady;
    // Set if the column holds maps.
    final @Nullable Vector distinctKeys;

    Slot(Field field) {
      this.field = field;
      this.distinctKeys = MapKeys.occurIn(field.type()) ? new Vector(field.type(), memory) : null;
    }

    Vector converted() {
      if (converted == null) {
        converted = new Vector(field.type(), memory);
      }
      return converted;
    }
  }

  MergedReader(Schema columns, FileDescriptions files, Listener listener, Memory memory) {
    this.memory = memory.child();
    this.files = files;
    this.listener = listener;
    this.slots = columns.fields().stream().map(Slot::new).toArray(Slot[]::new);
  }

  @Override
  public void readFrom(BlockBytes bytes) {
    fetched = bytes;
  }

  @Override
  public void open(ScanTask next, List<RowRange> ranges) {
    moveTo(
        next,
        ranges,
        (blocks, described, requests) ->
            blocks.open(described.contents(), next.block(), requests, ranges));
  }

  @Override
  public void locate(ScanTask next, List<RowRange> ranges, BlockBytes bytes) {
    moveTo(
        next,
        ranges,
        (blocks, described, requests) -> {
          bytes.keep(described);
          try {
            blocks.locate(described.contents(), next.block(), requests, ranges, bytes);
          } catch (RuntimeException failure) {
            // Damage is for the worker to meet: it may lie in a column that is never decoded.
            if (failure instanceof IsinglassException coded && coded.code() != ErrorCode.LIMIT) {
              throw failure;
            }
          }
        });
    reader = null;
  }

  private interface BlockAction {
    void run(BlockReader blocks, Description file, List<Request> requests);
  }

  private void moveTo(ScanTask next, List<RowRange> ranges, BlockAction action) {
    if (!ranges.isEmpty() && ranges.getLast().to() > next.rows()) {
      throw new IllegalArgumentException(ranges.getLast() + " of " + next.rows() + " rows");
    }
    if (next.columns().size() != slots.length) {
      throw new IllegalArgumentException("The task has other columns than its reader");
    }
    if (task != null && !task.file().equals(next.file())) {
      leaveFile();
    }
    task = next;
    this.ranges = ranges;
    delivered = 0;
    reader = null;
    try {
      if (file == null) {
        file = files.of(next.file(), next.fingerprint());
      }
      FileContents contents = file.contents();
      if (contents.rows(next.block()) != next.rows()) {
        throw FileDescriptions.changed(next.file().path());
      }
      List<Request> requests = new ArrayList<>(slots.length);
      for (int index = 0; index < slots.length; index++) {
        Slot slot = slots[index];
        slot.origin = next.columns().get(index);
        int column = slot.origin.column();
        boolean read = column >= 0 && contents.unreadable(column).isEmpty();
        slot.position = read ? requests.size() : -1;
        slot.constantReady = false;
        if (read) {
          requests.add(new Request(column, slot.field.type()));
        }
      }
      reader = readers.computeIfAbsent(file.format(), format -> format.reader(memory));
      if (fetched != null) {
        reader.readFrom(fetched);
      }
      action.run(reader, file, requests);
    } catch (RuntimeException failure) {
      throw named(failure);
    }
  }

  private void leaveFile() {
    if (task != null && file != null) {
      listener.left(task.file().path(), file.contents());
    }
    file = null;
  }

  @Override
  public @Nullable Batch next() {
    Batch next;
    try {
      next = reader == null ? null : reader.next();
    } catch (RuntimeException failure) {
      throw named(failure);
    }
    if (next == null) {
      return null;
    }
    stored = next;
    before = delivered;
    delivered += next.size();
    for (Slot slot : slots) {
      slot.current = null;
    }
    return this;
  }

  @Override
  public int size() {
    return stored.size();
  }

  @Override
  public Vector column(int index) {
    Slot slot = slots[index];
    if (slot.current == null) {
      try {
        slot.current = slot.position < 0 ? repeat(slot) : read(slot);
      } catch (RuntimeException failure) {
        throw named(failure);
      }
    }
    return slot.current;
  }

  /// Widening comes first, since it may round two keys of a map to one.
  private Vector read(Slot slot) {
    Vector vector = widen(slot);
    return slot.distinctKeys == null
        ? vector
        : MapKeys.distinct(slot.field.name(), vector, slot.distinctKeys);
  }

  private Vector widen(Slot slot) {
    Vector vector = stored.column(slot.position);
    if (vector.type().equals(slot.field.type())) {
      return vector;
    }
    try {
      Widening.vector(vector, slot.converted());
    } catch (ArithmeticException failure) {
      throw new MalformedFileException(
          "column %s has a value beyond %s, its type in the table"
              .formatted(slot.field.name(), slot.field.type()),
          failure);
    }
    return slot.converted();
  }

  private Vector repeat(Slot slot) {
    int fileColumn = slot.origin.column();
    if (fileColumn >= 0) {
      throw new MalformedFileException(
          "column %s %s"
              .formatted(
                  slot.field.name(),
                  Objects.requireNonNull(file).contents().unreadable(fileColumn).orElseThrow()));
    }
    Vector rows = slot.converted();
    if (slot.origin.draws() != null) {
      return draw(slot.origin.draws(), rows);
    }
    if (slot.constantReady && rows.size() == size()) {
      return rows;
    }
    slot.constantReady = true;
    Object value = HivePartitions.value(slot.origin, slot.field.type());
    if (value == null) {
      rows.resetToNulls(size());
      return rows;
    }
    if (slot.constant == null) {
      slot.constant = new Vector(slot.field.type(), memory);
    }
    slot.constant.clear();
    Values.append(slot.constant, value);
    if (rows.layout() == Layout.BYTES) {
      rows.resetCodes(size(), slot.constant);
      rows.values().fill(0, size() * 4L, 0);
    } else {
      Copy.gather(slot.constant, FIRST_ROW, size(), rows);
    }
    return rows;
  }

  private Vector draw(Draws draws, Vector rows) {
    ScanTask current = Objects.requireNonNull(task);
    Draws.InBlock block = draws.in(current.file().path(), current.block());
    int size = size();
    rows.reset(size);
    Buffer values = rows.values();
    int filled = 0;
    long skip = before;
    for (RowRange range : ranges) {
      for (long row = range.from() + skip; row < range.to() && filled < size; row++) {
        values.setDouble(filled++, block.at(row));
      }
      skip = Math.max(0, skip - range.size());
    }
    return rows;
  }

  private IsinglassException named(RuntimeException failure) {
    String path = Objects.requireNonNull(task).file().path();
    IsinglassException named = MalformedFileException.naming(path, failure);
    listener.failed(path, named);
    return named;
  }

  @Override
  public long bytesRead() {
    long bytes = 0;
    for (BlockReader opened : readers.values()) {
      bytes += opened.bytesRead();
    }
    return bytes;
  }

  @Override
  public void close() {
    try (memory) {
      readers.values().forEach(BlockReader::close);
      leaveFile();
    }
  }
}
