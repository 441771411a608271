package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.codec.ChunkCodec;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.ChunkIndex;
import dev.isinglass.storage.array.model.ChunkedStorage;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.array.model.StridedStorage;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.array.model.UnwrittenStorage;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// An array in an HDF5 file: its extent, its type and where its values lie.
public final class Hdf5Dataset {
  private static final int COMPACT = 0;
  private static final int CONTIGUOUS = 1;
  private static final int CHUNKED = 2;

  private final ObjectHeader header;
  private final Hdf5File file;
  private final Dataspace space;

  public Hdf5Dataset(ObjectHeader header) {
    this.header = header;
    this.file = header.file;
    this.space = Dataspace.read(header.get(ObjectHeader.DATASPACE));
  }

  public Dataspace space() {
    return space;
  }

  /// How one value is stored.
  ///
  /// @throws UnsupportedFeature for a type that cannot be a column
  public Element element() {
    return switch (Hdf5Type.read(header.get(ObjectHeader.DATATYPE))) {
      case Hdf5Type.Fixed fixed -> fixed.element();
      case Hdf5Type.VariableText _ -> Element.STRING;
      case Hdf5Type.References _ -> throw new UnsupportedFeature("holds references");
      case Hdf5Type.Other other -> throw new UnsupportedFeature("has " + other.name());
    };
  }

  /// Where the values lie.
  ///
  /// @param fill for what was never written, if the dataset names no value; else zeros are used
  /// @throws UnsupportedFeature for a layout or a filter that cannot be read
  public ArrayStorage storage(@Nullable Number fill) {
    if (header.has(ObjectHeader.EXTERNAL_FILES)) {
      throw new UnsupportedFeature("lies in other files, which are never opened");
    }
    Element element = element();
    if (element.equals(Element.STRING)) {
      Element reference = new Element(Element.Family.OTHER, GlobalHeap.referenceSize(file), false);
      return new HeapStrings(file, layout(reference, fillOf(reference, null)));
    }
    return layout(element, fillOf(element, fill));
  }

  private byte[] fillOf(Element element, @Nullable Number otherwise) {
    header.io.spend(element.size());
    return header
        .find(ObjectHeader.FILL)
        .filter(
            fill -> fill.oneByte() < 3 ? fill.skip(2).oneByte() != 0 : (fill.oneByte() & 32) != 0)
        .or(() -> header.find(ObjectHeader.OLD_FILL))
        .filter(fill -> fill.number(4) == element.size())
        .map(fill -> fill.bytes(element.size()))
        .orElseGet(() -> otherwise == null ? new byte[element.size()] : element.bytes(otherwise));
  }

  private ArrayStorage layout(Element element, byte[] fill) {
    Hdf5Fields layout = header.get(ObjectHeader.LAYOUT);
    int version = layout.oneByte();
    if (version < 1 || version > 5) {
      throw new UnsupportedFeature("has version " + version + " of HDF5's layout");
    }
    int axes = version < 3 ? layout.oneByte() : 0;
    int type = layout.oneByte();
    layout.skip(version < 3 ? 5 : 0);
    return switch (type) {
      case COMPACT -> {
        long size = version < 3 ? layout.skip(4L * axes).number(4) : layout.twoBytes();
        yield strided(layout.take(size).position(), size, element);
      }
      case CONTIGUOUS -> {
        long address = layout.address();
        yield address == Hdf5File.NOWHERE || space.isNull()
            ? new UnwrittenStorage(fill)
            : strided(file.position(address), version < 3 ? -1 : layout.length(), element);
      }
      case CHUNKED -> chunked(layout, version, axes, element, fill);
      default -> throw new UnsupportedFeature("is a virtual dataset, which is never followed");
    };
  }

  /// @param size as the file states it, or -1
  private ArrayStorage strided(long position, long size, Element element) {
    if (size != -1 && size != space.cells() * element.size()) {
      throw Hdf5Fields.damaged("dataset");
    }
    long[] shape = space.shape();
    return new StridedStorage(
        file.stored(), position, shape, Slab.whole(shape).strides(element.size()), element.size());
  }

  private ArrayStorage chunked(
      Hdf5Fields layout, int version, int oldAxes, Element element, byte[] fill) {
    int flags = version > 3 ? layout.oneByte() : 0;
    int rank = (version < 3 ? oldAxes : layout.oneByte()) - 1;
    long tree = version > 3 ? Hdf5File.NOWHERE : layout.address();
    int width = version > 3 ? layout.oneByte() : 4;
    if (rank != space.lengths().size()) {
      throw Hdf5Fields.damaged("dataset");
    }
    long[] chunk = LongStream.generate(() -> layout.number(width)).limit(rank).toArray();
    if (layout.number(width) != element.size() || Arrays.stream(chunk).anyMatch(n -> n < 1)) {
      throw Hdf5Fields.damaged("dataset");
    }
    List<ChunkCodec> codecs =
        header.find(ObjectHeader.FILTERS).map(FilterPipeline::read).orElse(List.of());
    ChunkIndexes indexes = new ChunkIndexes(file, space, chunk, element.size());
    ChunkIndex index =
        version > 3 ? indexes.read(layout, flags) : OldChunkTree.of(file, tree, chunk);
    List<Integer> axes = IntStream.range(0, rank).boxed().toList();
    return new ChunkedStorage(
        space.shape(), chunk, new ChunkedStorage.Encoding(element, axes, codecs), index, fill);
  }
}
