package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.RawValues;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.file.BlockBytes;
import java.util.List;

/// Strings of any length, which a dataset holds as references into the global heap.
record HeapStrings(Hdf5File file, ArrayStorage references) implements ArrayStorage {
  @Override
  public void read(Slab slab, ArrayIo io, RawValues target) {
    references.read(slab, io, target);
    int size = GlobalHeap.referenceSize(file);
    // A reference is longer than what replaces it.
    for (long cell = 0, cells = slab.cells(); cell < cells; cell++) {
      Hdf5Fields reference = new Hdf5Fields(file, 0, target.values().toArray(cell * size, size));
      GlobalHeap.Span span = GlobalHeap.find(file, reference, 1, io);
      long string = target.addString(Math.toIntExact(span.length()));
      io.copyThroughPages(
          file.stored(), span.position(), span.length(), target.text(), RawValues.startOf(string));
      target.values().setLong(cell, string);
    }
  }

  /// Only the references: where they lead is not known until they are decoded.
  @Override
  public void locate(Slab slab, ArrayIo io, BlockBytes bytes) {
    references.locate(slab, io, bytes);
  }

  @Override
  public List<Long> chunkShape() {
    return references.chunkShape();
  }
}
