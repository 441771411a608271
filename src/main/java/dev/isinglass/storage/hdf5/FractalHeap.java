package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/// Holds the links of a large group, or the attributes of an object that has many.
final class FractalHeap {
  private final Hdf5File file;
  private final ArrayIo io;
  private final boolean checksDirectBlocks;
  private final long hugeIndex;
  private final int width;
  private final long firstBlock;
  private final int directRows;
  private final int offsetSize;
  private final int lengthSize;
  private final long root;
  private final int rootRows;
  private final Map<Long, Hdf5Fields> directBlocks = new HashMap<>();

  FractalHeap(Hdf5File file, long address, ArrayIo io) {
    this.file = file;
    this.io = io;
    int length = file.lengthSize();
    Hdf5Fields header =
        file.checked(address, "FRHP", 22 + 12L * length + 3L * file.addressSize(), io);
    checksDirectBlocks = (header.skip(5).oneByte() & 2) != 0;
    long largestObject = header.number(4);
    hugeIndex = header.skip(length).address();
    width = header.skip(9L * length + file.addressSize()).twoBytes();
    firstBlock = header.length();
    int largestBlock = Hdf5Fields.log2(header.length());
    offsetSize = Math.ceilDiv(header.twoBytes(), 8);
    root = header.skip(2).address();
    rootRows = header.twoBytes();
    directRows = largestBlock - Hdf5Fields.log2(firstBlock) + 2;
    lengthSize = Math.min(Math.ceilDiv(largestBlock, 8), Hdf5Fields.sizeFor(largestObject));
    if (width < 1 || firstBlock < 1 || directRows < 2) {
      throw Hdf5Fields.damaged("fractal heap");
    }
  }

  Hdf5Fields object(Hdf5Fields id) {
    int first = id.oneByte();
    return switch (first >>> 4) {
      case 0 -> {
        long offset = id.number(offsetSize);
        long length = id.number(lengthSize);
        io.spend(length);
        yield (rootRows == 0
                ? directBlock(root, firstBlock).skip(offset)
                : descend(root, rootRows, offset))
            .take(length);
      }
      case 1 -> huge(id);
      case 2 -> id.take((first & 15) + 1);
      default -> throw Hdf5Fields.damaged("fractal heap");
    };
  }

  /// Each row of a table has `width` blocks, twice as large as those of the row before; the first
  /// two rows are alike.
  private Hdf5Fields descend(long address, int rows, long offset) {
    long prefix = 5L + file.addressSize() + offsetSize;
    Hdf5Fields table =
        file.checked(address, "FHIB", prefix + (long) rows * width * file.addressSize(), io);
    long rowSpan = Math.multiplyExact(firstBlock, width);
    int row = offset < rowSpan ? 0 : Hdf5Fields.log2(offset / rowSpan) + 1;
    long size = firstBlock << Math.max(0, row - 1);
    long within = row == 0 ? offset : offset - size * width;
    long entry = (long) row * width + within / size;
    long child = table.skip(prefix - 4 + entry * file.addressSize()).address();
    if (row < directRows) {
      return directBlock(child, size).skip(within % size);
    }
    int childRows = Hdf5Fields.log2(size) - Hdf5Fields.log2(rowSpan) + 1;
    if (childRows >= rows) {
      throw Hdf5Fields.damaged("fractal heap");
    }
    return descend(child, childRows, within % size);
  }

  private Hdf5Fields directBlock(long address, long size) {
    return directBlocks
        .computeIfAbsent(
            address,
            _ -> {
              Hdf5Fields block = file.at(address, size, io);
              int sumAt = 5 + file.addressSize() + offsetSize;
              int stated = (int) block.copy().expect("FHDB").skip(sumAt - 4).number(4);
              byte[] bytes = block.copy().bytes(size);
              Arrays.fill(bytes, sumAt, sumAt + 4, (byte) 0);
              if (checksDirectBlocks && Lookup3.hash(bytes, 0, bytes.length) != stated) {
                throw Hdf5Fields.damaged("fractal heap");
              }
              return block;
            })
        .copy();
  }

  /// An object too large for a block lies by itself.
  private Hdf5Fields huge(Hdf5Fields id) {
    Hdf5Fields place = id;
    if (id.remaining() < file.addressSize() + file.lengthSize()) {
      long key = id.number(Math.min(8, id.remaining()));
      place =
          new NewBTree(file, hugeIndex, io)
              .find(
                  entry ->
                      Long.compare(
                          key, entry.skip(file.addressSize() + file.lengthSize()).length()))
              .orElseThrow(() -> Hdf5Fields.damaged("fractal heap"));
    }
    return file.at(place.address(), place.length(), io);
  }
}
