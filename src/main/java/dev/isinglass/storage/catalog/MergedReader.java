package dev.isinglass.storage.catalog;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Field;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.BlockReader.Request;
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
  private final Slot[] slots;
  private final Map<StorageFormat, BlockReader> readers = new HashMap<>();
  private TableFile.@Nullable Block block;
  private @Nullable BlockReader reader;
  private Batch stored = Batch.of(0);

  /// One column of the batches.
  private final class Slot {
    final int column;
    final Field field;
    // Its place in the format's batches, or -1.
    int position;
    @Nullable Vector current;
    @Nullable Vector converted;
    @Nullable Vector constant;
    boolean constantReady;
    // Set if the column holds maps.
    final @Nullable Vector distinctKeys;

    Slot(int column, Field field) {
      this.column = column;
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

  MergedReader(Schema schema, List<Integer> columns, Memory memory) {
    this.memory = memory.child();
    this.slots =
        columns.stream().map(c -> new Slot(c, schema.fields().get(c))).toArray(Slot[]::new);
  }

  @Override
  public void open(RowGroup rowGroup, List<RowRange> ranges) {
    TableFile.Block next = (TableFile.Block) rowGroup;
    if (!ranges.isEmpty() && ranges.getLast().to() > next.rows()) {
      throw new IllegalArgumentException(ranges.getLast() + " of " + next.rows() + " rows");
    }
    block = next;
    List<Request> requests = new ArrayList<>(slots.length);
    for (Slot slot : slots) {
      int column = next.file().fileColumn(slot.column);
      boolean read = column >= 0 && next.contents().unreadable(column).isEmpty();
      slot.position = read ? requests.size() : -1;
      slot.constantReady = false;
      if (read) {
        requests.add(new Request(column, slot.field.type()));
      }
    }
    try {
      reader = readers.computeIfAbsent(next.file().format(), format -> format.reader(memory));
      reader.open(next.contents(), next.index(), requests, ranges);
    } catch (RuntimeException failure) {
      throw named(failure);
    }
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
    TableFile.Block open = Objects.requireNonNull(block);
    int fileColumn = open.file().fileColumn(slot.column);
    if (fileColumn >= 0) {
      throw new MalformedFileException(
          "column %s %s"
              .formatted(slot.field.name(), open.contents().unreadable(fileColumn).orElseThrow()));
    }
    Vector rows = slot.converted();
    if (slot.constantReady && rows.size() == size()) {
      return rows;
    }
    slot.constantReady = true;
    Object value = open.file().constant(slot.column);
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

  private IsinglassException named(RuntimeException failure) {
    return MalformedFileException.naming(Objects.requireNonNull(block).file().path(), failure);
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
    }
  }
}
