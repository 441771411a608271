package dev.isinglass.storage.array.model;

import com.google.common.math.LongMath;
import dev.isinglass.column.Buffer;
import dev.isinglass.storage.array.codec.ChunkCodec;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.file.MalformedFileException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Values in equal boxes, each encoded by itself. Chunks at the edges have the full size too.
public final class ChunkedStorage implements ArrayStorage {
  private static final long LARGEST_CHUNK = (1L << 31) - (1 << 20);

  private final Slab shape;
  private final long[] chunkShape;
  private final long[] chunkStrides;
  private final long chunkBytes;
  private final Encoding encoding;
  private final ChunkIndex index;
  private final byte[] fill;

  /// How a chunk's values become bytes. [Element#STRING] values are a 32-bit count, and then each
  /// string after its 32-bit length.
  ///
  /// @param axes from the one that varies slowest within a chunk to the fastest
  /// @param codecs in the order of writing
  public record Encoding(Element element, List<Integer> axes, List<ChunkCodec> codecs) {}

  /// @param shape what lies outside it is fill
  /// @param fill one value; for strings, its text
  public ChunkedStorage(
      long[] shape, long[] chunkShape, Encoding encoding, ChunkIndex index, byte[] fill) {
    if (chunkShape.length != shape.length || Arrays.stream(chunkShape).anyMatch(n -> n < 1)) {
      throw new MalformedFileException("a variable's chunks do not fit its dimensions");
    }
    this.shape = Slab.whole(shape);
    this.chunkShape = chunkShape;
    this.encoding = encoding;
    this.index = index;
    this.fill = fill;
    chunkStrides = new long[shape.length];
    long stride = encoding.element().size();
    for (int axis : encoding.axes().reversed()) {
      chunkStrides[axis] = stride;
      stride = LongMath.saturatedMultiply(stride, chunkShape[axis]);
    }
    chunkBytes = stride;
    if (chunkBytes > LARGEST_CHUNK) {
      throw new UnsupportedFeature("has chunks of 2 GiB or more");
    }
  }

  @Override
  public List<Long> chunkShape() {
    return Arrays.stream(chunkShape).boxed().toList();
  }

  @Override
  public void read(Slab slab, ArrayIo io, RawValues target) {
    int size = encoding.element().size();
    long[] strides = slab.strides(size);
    Buffer values = target.restart(slab.cells() * size);
    Slab stored = slab.intersect(shape);
    List<Stored> chunks = chunksOf(stored, io);
    if (chunks.stream().mapToLong(chunk -> chunk.box().intersect(stored).cells()).sum()
        < slab.cells()) {
      target.fill(fillValue(target), slab.cells() * size);
    }
    for (Stored chunk : chunks) {
      if (chunk.box().equals(slab) && Arrays.equals(strides, chunkStrides)) {
        decode(chunk.location(), io, target, values);
        continue;
      }
      // The next block often needs the same chunk. Its strings are gone by then.
      if (isText() || !chunk.location().equals(target.chunkKey)) {
        target.chunkKey = null;
        decode(chunk.location(), io, target, target.chunk);
        target.chunkKey = chunk.location();
      }
      Slab part = chunk.box().intersect(stored);
      long source = chunk.box().offsetOf(part, chunkStrides);
      long destination = slab.offsetOf(part, strides);
      part.forEachRun(
          chunkStrides,
          strides,
          size,
          (from, to, length) ->
              values.copyFrom(target.chunk, source + from, destination + to, length));
    }
    if (isText()) {
      target.chunkKey = null;
    }
  }

  @Override
  public void locate(Slab slab, ArrayIo io, BlockBytes bytes) {
    for (Stored stored : chunksOf(slab.intersect(shape), io)) {
      ChunkIndex.Location chunk = stored.location();
      ArrayIo.name(chunk.file(), chunk.offset(), chunk.length(), /* paged= */ false, bytes);
    }
  }

  private record Stored(Slab box, ChunkIndex.Location location) {}

  private List<Stored> chunksOf(Slab slab, ArrayIo io) {
    List<Stored> chunks = new ArrayList<>();
    if (slab.cells() == 0) {
      return chunks;
    }
    long[] first = new long[slab.rank()];
    long[] count = new long[slab.rank()];
    Arrays.setAll(first, axis -> slab.start(axis) / chunkShape[axis]);
    Arrays.setAll(count, axis -> Math.ceilDiv(slab.end(axis), chunkShape[axis]) - first[axis]);
    new Slab(first, count)
        .forEachCell(
            position -> {
              ChunkIndex.Location location = index.find(position, io);
              if (location != null) {
                long[] start = new long[position.length];
                Arrays.setAll(start, axis -> position[axis] * chunkShape[axis]);
                chunks.add(new Stored(new Slab(start, chunkShape), location));
              }
            });
    return chunks;
  }

  private boolean isText() {
    return encoding.element().equals(Element.STRING);
  }

  private byte[] fillValue(RawValues target) {
    if (!isText()) {
      return fill;
    }
    long string = target.addString(fill.length);
    target.text().copyFrom(fill, 0, RawValues.startOf(string), fill.length);
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(string).array();
  }

  private void decode(ChunkIndex.Location chunk, ArrayIo io, RawValues target, Buffer values) {
    int last = isText() ? -1 : Integer.numberOfTrailingZeros(~chunk.skippedCodecs());
    List<ChunkCodec> codecs = encoding.codecs();
    Buffer bytes = last >= codecs.size() ? values : io.stage(0);
    long length = chunk.length();
    io.checkRange(chunk.file(), chunk.offset(), length);
    io.copy(chunk.file(), chunk.offset(), length, bytes.ensure(length), 0);
    // Between two codecs a chunk may carry checksums and headers.
    long most = isText() ? LARGEST_CHUNK : chunkBytes + chunkBytes / 256 + 1024;
    for (int step = codecs.size() - 1, stage = 1; step >= 0; step--) {
      if ((chunk.skippedCodecs() >>> step & 1) == 0) {
        Buffer output = step == last ? values : io.stage(stage++ & 1);
        length = codecs.get(step).decode(bytes, length, output, most);
        bytes = output;
      }
    }
    if (isText()) {
      unpackStrings(bytes, length, target, values);
    } else if (length != chunkBytes) {
      throw new MalformedFileException(
          "a chunk has " + length + " bytes where " + chunkBytes + " are needed");
    }
  }

  private void unpackStrings(Buffer bytes, long length, RawValues target, Buffer values) {
    long count = chunkBytes / Element.STRING.size();
    if (length < 4 + 4 * count || bytes.getInt(0) != count) {
      throw new MalformedFileException("a chunk has the wrong number of strings");
    }
    values.ensure(chunkBytes);
    long at = 4;
    for (long i = 0; i < count; i++) {
      int size = bytes.getIntAt(at);
      at += 4;
      if (size < 0 || size > length - at) {
        throw new MalformedFileException("a string runs past the end of its chunk");
      }
      long string = target.addString(size);
      target.text().copyFrom(bytes, at, RawValues.startOf(string), size);
      values.setLong(i, string);
      at += size;
    }
  }
}
