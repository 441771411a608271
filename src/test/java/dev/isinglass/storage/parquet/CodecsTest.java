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
  void numberSnappyUndoesWhatTheLibraryDoes() throws IOException {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      byte[] plain = repetitive(random, 1 + random.nextInt(round % 30 == 0 ? 200_000 : 3_000));

      assertThat(decompress(Snappy.compress(plain), plain.length, true)).isEqualTo(plain);
    }
  }

  @Test
  void numberSnappyReadsFourByteOffsetsWhichTheLibraryNeverWrites() {
    byte[] compressed = {7, 1 << 2, 'a', 'b', 4 << 2 | 3, 2, 0, 0, 0};

    assertThat(decompress(compressed, 7, true))
        .asString(StandardCharsets.US_ASCII)
        .isEqualTo("abababa");
  }

  @Test
  void numberSnappyAgreesWithTheLibraryOnDamagedInput() throws IOException {
    Random random = new Random(8);
    for (int round = 0; round < 5_000; round++) {
      byte[] plain = repetitive(random, 20 + random.nextInt(400));
      byte[] compressed = Snappy.compress(plain);
      compressed[random.nextInt(compressed.length)] = (byte) random.nextInt();
      compressed =
          Arrays.copyOf(
              compressed, compressed.length + (round % 10 == 0 ? random.nextInt(-2, 3) : 0));

      assertThat(decompress(compressed, plain.length, true))
          .as("round %d", round)
          .isEqualTo(decompress(compressed, plain.length, false));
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

    assertThat(decompress(CompressionCodec.LZO, compressed, plain.length, false)).isEqualTo(plain);
  }

  /// Noise, and repeats from near and far.
  private static byte[] repetitive(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int at = 0; at < length; ) {
      int end = Math.min(length, at + 1 + random.nextInt(random.nextInt(8) == 0 ? 400 : 12));
      int offset = random.nextBoolean() ? 0 : random.nextInt(random.nextBoolean() ? 20 : at + 1);
      for (; at < end; at++) {
        bytes[at] = offset == 0 || offset > at ? (byte) random.nextInt() : bytes[at - offset];
      }
    }
    return bytes;
  }

  /// Null if the input is refused.
  private byte[] decompress(byte[] compressed, int size, boolean numbers) {
    return decompress(CompressionCodec.SNAPPY, compressed, size, numbers);
  }

  private byte[] decompress(CompressionCodec codec, byte[] compressed, int size, boolean numbers) {
    in.reset(compressed.length).copyFrom(compressed, 0, 0, compressed.length);
    out.reset(size + 3L).fill(0, size + 3L, 0x55);
    Input input = new Input(LEAF, in);
    input.point(in, 0, compressed.length);
    return Codecs.decompress(codec, numbers, input, out, 3, size) ? out.toArray(3, size) : null;
  }
}
