package dev.isinglass.storage.array.table;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.RawValues;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads one column at a time. It keeps the last box that it loaded, which neighbouring blocks of
/// a coordinate share.
final class ColumnCursor {
  private final ArrayIo io;
  private final Memory memory;
  private final ValueDecoder.Lanes lanes;
  private final RawValues raw;
  private final Map<DataType, Vectors> vectors = new HashMap<>();
  private @Nullable ColumnCursor indexCursor;

  private @Nullable ColumnSource loaded;
  private @Nullable Slab loadedSlab;
  private boolean isDecoded;

  /// @param whole all of the loaded box, for columns that repeat its values
  /// @param entries `whole` as a dictionary, which may hold no NULL
  private record Vectors(Vector batch, Vector whole, Vector entries) {}

  ColumnCursor(ArrayIo io, Memory memory, ValueDecoder.Lanes lanes) {
    this.io = io;
    this.memory = memory;
    this.lanes = lanes;
    this.raw = new RawValues(memory);
  }

  /// Some rows of a block, within the `span` that will be asked for.
  record Rows(RowLayout layout, int block, RowRange span, long first, int count) {}

  /// @param cells scratch space for two batches
  Vector read(ColumnSource source, Rows rows, int[][] cells) {
    Slab slab = source.slab(rows.layout(), rows.block(), rows.span());
    Vectors own = vectors(source.decoder().type());
    ColumnSource index = source.index();
    if (index != null) {
      follow(index, rows, slab.cells(), cells);
    } else if (rows.layout()
        .locate(rows.block(), rows.first(), rows.count(), source.dimensions(), slab, cells[0])) {
      load(source, slab);
      own.batch().clear();
      source.decoder().append(raw, cells[0][0], rows.count(), own.batch(), lanes);
      return own.batch();
    }
    return repeat(decoded(source, slab), own, cells, rows.count());
  }

  /// A column that has one value throughout.
  Vector constant(@Nullable Object value, DataType type, int count, int[][] cells) {
    loaded = null;
    Vectors own = vectors(type);
    own.whole().clear();
    own.entries().clear();
    Values.append(own.whole(), value);
    Arrays.fill(cells[0], 0, count, 0);
    return repeat(own.whole(), own, cells, count);
  }

  /// All the values of a box.
  Vector decoded(ColumnSource source, Slab slab) {
    load(source, slab);
    Vectors own = vectors(source.decoder().type());
    if (!isDecoded) {
      own.whole().clear();
      own.entries().clear();
      for (long done = 0, cells = slab.cells(); done < cells; done += Batch.CAPACITY) {
        int count = (int) Math.min(Batch.CAPACITY, cells - done);
        source.decoder().append(raw, done, count, own.whole(), lanes);
      }
      isDecoded = true;
    }
    return own.whole();
  }

  private void load(ColumnSource source, Slab slab) {
    if (!source.equals(loaded) || !slab.equals(loadedSlab)) {
      loaded = null;
      isDecoded = false;
      source.storage().read(source.stored(slab), io, raw);
      loaded = source;
      loadedSlab = slab;
    }
  }

  private void follow(ColumnSource index, Rows rows, long instances, int[][] cells) {
    if (indexCursor == null) {
      indexCursor = new ColumnCursor(io, memory, lanes);
    }
    Vector targets = indexCursor.read(index, rows, cells);
    for (int row = 0; row < rows.count(); row++) {
      long instance = targets.isNull(row) ? -1 : integer(targets, row);
      if (!targets.isNull(row) && (instance < 0 || instance >= instances)) {
        throw new MalformedFileException(
            "a sample belongs to instance %d, but there are only %d, counted from 0"
                .formatted(instance, instances));
      }
      cells[0][row] = (int) instance;
    }
  }

  /// A count or an index.
  static long integer(Vector values, int row) {
    return values.layout() == Layout.INT32
        ? values.values().getInt(row)
        : ((Number) Objects.requireNonNull(Values.get(values, row))).longValue();
  }

  private static Vector repeat(Vector whole, Vectors own, int[][] cells, int count) {
    Vector batch = own.batch();
    if (whole.size() == 0) {
      batch.resetToNulls(count);
    } else if (whole.type().equals(DataType.VARCHAR)) {
      for (int entry = own.entries().size(); entry < whole.size(); entry++) {
        int start = whole.start(entry);
        own.entries().appendBytes(whole.text(), start, whole.end(entry) - start);
      }
      batch.resetCodes(count, own.entries());
      for (int row = 0; row < count; row++) {
        int cell = cells[0][row];
        batch.values().setInt(row, Math.max(0, cell));
        if (cell < 0 || whole.isNull(cell)) {
          batch.setNull(row);
        }
      }
    } else {
      Copy.gatherOrNull(whole, cells[0], count, batch, cells[1]);
    }
    return batch;
  }

  private Vectors vectors(DataType type) {
    return vectors.computeIfAbsent(
        type,
        _ ->
            new Vectors(
                new Vector(type, memory), new Vector(type, memory), new Vector(type, memory)));
  }
}
