package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import io.airlift.compress.v3.lzo.LzoCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

class CodecsTest {
  private static final Leaf LEAF =
      new Leaf(
          0, "x", Type.INT32, 4, new Leaf.Reading(DataType.INTEGER, Leaf.Conversion.COPY), 0, 0);

  private final MemoryPool pool = new MemoryPool(16 << 20);
  private final Memory memory = pool.open();
  private final Buffer in = memory.buffer();
  private final Buffer out = memory.buffer();

  @AfterEach
  void free() {
    memory.close();
    pool.close();
  }

  @Test
  void snappyUndoesWhatTheLibraryDoes() throws IOException {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      byte[] plain = repetitive(random, 1 + random.nextInt(round % 30 == 0 ? 200_000 : 3_000));

      assertThat(decompress(Snappy.compress(plain), plain.length)).isEqualTo(plain);
    }
  }

  @Test
  void snappyReadsFourByteOffsetsWhichTheLibraryNeverWrites() {
    byte[] compressed = {7, 1 << 2, 'a', 'b', 4 << 2 | 3, 2, 0, 0, 0};

    assertThat(decompress(compressed, 7)).asString(StandardCharsets.US_ASCII).isEqualTo("abababa");
  }

  @Test
  void snappyAgreesWithTheLibraryOnDamagedInput() throws IOException {
    Random random = new Random(8);
    for (int round = 0; round < 5_000; round++) {
      byte[] plain = repetitive(random, 20 + random.nextInt(400));
      byte[] compressed = Snappy.compress(plain);
      compressed[random.nextInt(compressed.length)] = (byte) random.nextInt();
      compressed =
          Arrays.copyOf(
              compressed, compressed.length + (round % 10 == 0 ? random.nextInt(-2, 3) : 0));

      assertThat(decompress(compressed, plain.length))
          .as("round %d", round)
          .isEqualTo(byLibrary(compressed, plain.length));
    }
  }

  @Test
  void lzoComesInHadoopFrames() {
    byte[] plain = repetitive(new Random(9), 2_000);
    ByteBuffer frame = ByteBuffer.allocate(5_000).putInt(plain.length);
    for (int from = 0; from < plain.length; from += 1_000) {
      byte[] block = new byte[2_000];
      int length = new LzoCompressor().compress(plain, from, 1_000, block, 0, block.length);
      frame.putInt(length).put(block, 0, length);
    }
    byte[] compressed = Arrays.copyOf(frame.array(), frame.position());

    assertThat(decompress(CompressionCodec.LZO, compressed, plain.length)).isEqualTo(plain);
  }

  /// Small 64-bit numbers; or noise, and repeats from near and far.
  private static byte[] repetitive(Random random, int length) {
    byte[] bytes = new byte[length];
    if (random.nextInt(3) == 0) {
      int width = 1 + random.nextInt(5);
      for (int at = 0; at < length; at++) {
        bytes[at] = at % 8 < width ? (byte) random.nextInt(16) : 0;
      }
      return bytes;
    }
    for (int at = 0; at < length; ) {
      int end = Math.min(length, at + 1 + random.nextInt(random.nextInt(8) == 0 ? 400 : 12));
      int offset = random.nextBoolean() ? 0 : random.nextInt(random.nextBoolean() ? 20 : at + 1);
      for (; at < end; at++) {
        bytes[at] = offset == 0 || offset > at ? (byte) random.nextInt() : bytes[at - offset];
      }
    }
    return bytes;
  }

  private static byte[] byLibrary(byte[] compressed, int size) throws IOException {
    return Snappy.isValidCompressedBuffer(compressed)
            && Snappy.uncompressedLength(compressed) == size
        ? Snappy.uncompress(compressed)
        : null;
  }

  /// Null if the input is refused. Whatever it holds, nothing around the output may change.
  private byte[] decompress(byte[] compressed, int size) {
    return decompress(CompressionCodec.SNAPPY, compressed, size);
  }

  private byte[] decompress(CompressionCodec codec, byte[] compressed, int size) {
    in.reset(compressed.length).copyFrom(compressed, 0, 0, compressed.length);
    int after = 3 + size + SnappyDecoder.SLACK;
    out.reset(after + 100L).fill(0, after + 100L, 0x55);
    Input input = new Input(LEAF, in);
    input.point(in, 0, compressed.length);
    boolean sound = Codecs.decompress(codec, input, out, 3, size);
    assertThat(out.toArray(0, 3)).containsOnly(0x55);
    assertThat(out.toArray(after, 100)).containsOnly(0x55);
    return sound ? out.toArray(3, size) : null;
  }
}
