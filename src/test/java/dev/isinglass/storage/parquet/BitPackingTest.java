package dev.isinglass.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;

class BitPackingTest {
  private static final Leaf LEAF =
      new Leaf(
          0, "x", Type.INT32, 4, new Leaf.Reading(DataType.INTEGER, Leaf.Conversion.COPY), 0, 0);

  @Test
  void runsOfEveryWidthAreReadAndSkippedInAnySteps() throws IOException {
    Random random = new Random(6);
    try (MemoryPool pool = new MemoryPool(1 << 20);
        Memory memory = pool.open()) {
      for (int width = 0; width <= 32; width++) {
        int[] values = new int[3_000];
        for (int i = 1; i < values.length; i++) {
          values[i] = i % 700 > 650 ? values[i - 1] : (int) random.nextLong(1L << width);
        }
        Runs runs = encode(values, width, memory.buffer());
        for (int at = 0; at < values.length; ) {
          int[] step = new int[Math.min(values.length - at, random.nextInt(100))];
          if (random.nextInt(4) == 0) {
            runs.skip(step.length);
          } else {
            runs.read(step.length, step);
            assertThat(step)
                .as("width %d", width)
                .isEqualTo(Arrays.copyOfRange(values, at, at + step.length));
          }
          at += step.length;
        }
      }
    }
  }

  private static Runs encode(int[] values, int width, Buffer buffer) throws IOException {
    var bytes = new java.io.ByteArrayOutputStream();
    try (var encoder =
        new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, new HeapByteBufferAllocator())) {
      for (int value : values) {
        encoder.writeInt(value);
      }
      encoder.toBytes().writeAllTo(bytes);
    }
    buffer.reset(bytes.size()).copyFrom(bytes.toByteArray(), 0, 0, bytes.size());
    Input input = new Input(LEAF, buffer);
    input.point(buffer, 0, bytes.size());
    Runs runs = new Runs(LEAF, buffer);
    runs.start(input, bytes.size(), width);
    return runs;
  }
}
