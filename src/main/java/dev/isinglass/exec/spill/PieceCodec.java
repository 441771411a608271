package dev.isinglass.exec.spill;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import java.util.ArrayList;
import java.util.List;

/// Writes batches to a spill file and reads pieces back, through buffers of its own. For one
/// worker.
///
/// Each column is a flag and, if that is set, its validity; then its values or offsets; then its
/// text. The file never outlives the process, so the format has no version.
public final class PieceCodec {
  private static final long WRITE_BYTES = 256 << 10;

  private final Vector[] columns;
  private final Buffer bytes;
  private final SlicedBatch slice;
  private long position;

  public PieceCodec(List<DataType> types, Memory memory) {
    columns = Vector.allocate(types, memory);
    bytes = memory.buffer();
    slice = new SlicedBatch(memory);
  }

  public Piece write(Batch batch, int from, int count, SpillFile file) {
    for (int index = 0; index < columns.length; index++) {
      columns[index].clear();
      Copy.append(batch.column(index), from, count, columns[index]);
    }
    position = 0;
    encodeColumns(count);
    int length = Math.toIntExact(position);
    return new Piece.OnDisk(file, flush(file), length, count);
  }

  /// Writes a piece for each of `counts`, with as many of the `rows` of a batch as it says. Small
  /// pieces share a call to the system, which would else cost more than copying them.
  List<Piece> write(Batch batch, int[] rows, int[] counts, SpillFile file) {
    List<Piece> pieces = new ArrayList<>();
    int[] lengths = new int[counts.length];
    position = 0;
    for (int piece = 0, from = 0; piece < counts.length; from += counts[piece++]) {
      for (int index = 0; index < columns.length; index++) {
        columns[index].clear();
        Copy.append(batch.column(index), rows, from, counts[piece], columns[index]);
      }
      long before = position;
      encodeColumns(counts[piece]);
      lengths[piece] = Math.toIntExact(position - before);
      if (position >= WRITE_BYTES || piece == counts.length - 1) {
        long start = flush(file);
        for (int written = pieces.size(); written <= piece; start += lengths[written++]) {
          pieces.add(new Piece.OnDisk(file, start, lengths[written], counts[written]));
        }
      }
    }
    return pieces;
  }

  /// Some rows as a block that another engine of this build can read.
  public byte[] toBlock(Batch batch, int from, int count) {
    for (int index = 0; index < columns.length; index++) {
      columns[index].clear();
      Copy.append(batch.column(index), from, count, columns[index]);
    }
    bytes.ensure(Integer.BYTES).setInt(0, count);
    position = Integer.BYTES;
    encodeColumns(count);
    return bytes.toArray(0, Math.toIntExact(position));
  }

  /// The rows of a block, valid until the next call.
  public Batch fromBlock(byte[] block) {
    bytes.reset(block.length).copyFrom(block, 0, 0, block.length);
    int count = bytes.getInt(0);
    position = Integer.BYTES;
    for (Vector column : columns) {
      readColumn(column, count);
    }
    return Batch.of(count, columns);
  }

  /// Writes what has been encoded, and returns where it went.
  private long flush(SpillFile file) {
    int length = Math.toIntExact(position);
    position = 0;
    return length == 0 ? 0 : file.write(bytes, length);
  }

  private void encodeColumns(int count) {
    for (Vector column : columns) {
      bytes.ensure(position + 1).setByte(position++, column.mayHaveNulls() ? 1 : 0);
      put(column.validity(), column.mayHaveNulls() ? Vector.words(count) * 8L : 0);
      put(column.values(), valueBytes(column));
      put(column.bytes(), textBytes(column));
    }
  }

  /// The piece's rows, valid until the next call.
  public Batch read(Piece piece) {
    return switch (piece) {
      case Piece.InMemory(RowBuffer rows, int from, int count) -> slice.slice(rows, from, count);
      case Piece.OnDisk(SpillFile file, long start, int length, int count) -> {
        file.read(start, length, bytes);
        position = 0;
        for (Vector column : columns) {
          readColumn(column, count);
        }
        yield Batch.of(count, columns);
      }
    };
  }

  private void readColumn(Vector column, int count) {
    column.reset(count);
    if (bytes.getByte(position++) != 0) {
      take(column.trackNulls(), Vector.words(count) * 8L);
    }
    take(column.values(), valueBytes(column));
    take(column.bytes(), textBytes(column));
  }

  private static long valueBytes(Vector column) {
    return (column.size() + (column.layout() == Layout.BYTES ? 1L : 0L)) * column.layout().width();
  }

  private static long textBytes(Vector column) {
    return column.layout() == Layout.BYTES ? column.values().getInt(column.size()) : 0;
  }

  private void put(Buffer source, long length) {
    bytes.ensure(position + length).copyFrom(source, 0, position, length);
    position += length;
  }

  private void take(Buffer target, long length) {
    if (length > 0) {
      target.ensure(length).copyFrom(bytes, position, 0, length);
      position += length;
    }
  }
}
