package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.ArrayIo;
import java.util.HashMap;
import java.util.Map;

/// Finds values of variable length, which lie in collections anywhere in the file.
final class GlobalHeap {
  private GlobalHeap() {}

  /// Where a value's bytes are in the file.
  record Span(long position, long length) {}

  private record Collection(Map<Integer, Span> objects) {}

  /// The size of a reference: a count, a collection's address and an index.
  static int referenceSize(Hdf5File file) {
    return 8 + file.addressSize();
  }

  /// Follows a reference to `count` items of `itemSize` bytes.
  static Span find(Hdf5File file, Hdf5Fields reference, int itemSize, ArrayIo io) {
    long length = reference.number(4) * itemSize;
    long address = reference.address();
    int index = (int) reference.number(4);
    if (length == 0) {
      return new Span(0, 0);
    }
    Span span =
        io.remember(
                file.stored(),
                address,
                Collection.class,
                () -> collection(file, address, io),
                found -> 80 * found.objects().size())
            .objects()
            .get(index);
    if (span == null || span.length() < length) {
      throw Hdf5Fields.damaged("global heap");
    }
    return new Span(span.position(), length);
  }

  private static Collection collection(Hdf5File file, long address, ArrayIo io) {
    int header = 16;
    long end = address + file.at(address, header, io).expect("GCOL").skip(4).length();
    Map<Integer, Span> objects = new HashMap<>();
    for (long at = address + header; at + header <= end; ) {
      Hdf5Fields object = file.at(at, header, io);
      int index = object.twoBytes();
      long length = object.skip(6).length();
      if (index == 0) {
        break;
      }
      if (length < 0
          || length > end - at
          || objects.put(index, new Span(file.position(at + header), length)) != null) {
        throw Hdf5Fields.damaged("global heap");
      }
      at += header + length + (-length & 7);
    }
    return new Collection(objects);
  }
}
