package dev.isinglass.storage.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8ValidatorTest {
  private static final int[] EDGES = {
    0, 0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED,
    0xEE, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xF8, 0xFF
  };
  private static final List<String> SOUND = List.of("a", "bcd", "é", "\u0800", "\uD7FF", "海", "😀");

  @Test
  void agreesWithTheJdkWhereverTextIsCut() {
    Random random = new Random(1);
    int valid = 0;
    try (MemoryPool pool = new MemoryPool(1 << 20);
        Memory memory = pool.open()) {
      Buffer text = memory.buffer(256);
      Buffer offsets = memory.buffer(12);
      for (int trial = 0; trial < 200_000; trial++) {
        byte[] bytes = draw(random);
        int cut = random.nextBoolean() ? bytes.length : random.nextInt(bytes.length + 1);
        text.fill(0, 256, EDGES[random.nextInt(EDGES.length)]);
        text.copyFrom(bytes, 0, 3, bytes.length);
        offsets.setInt(0, 3);
        offsets.setInt(1, 3 + cut);
        offsets.setInt(2, 3 + bytes.length);
        boolean expected = decodes(bytes, 0, cut) && decodes(bytes, cut, bytes.length);
        assertThat(Utf8Validator.areValid(text, offsets, 0, 2))
            .as(() -> Arrays.toString(bytes) + " cut at " + cut)
            .isEqualTo(expected);
        valid += expected ? 1 : 0;
      }
    }
    assertThat(valid).isBetween(20_000, 180_000);
  }

  private static byte[] draw(Random random) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int piece = random.nextInt(10); piece > 0; piece--) {
      if (random.nextInt(6) > 0) {
        bytes.writeBytes(SOUND.get(random.nextInt(SOUND.size())).getBytes(StandardCharsets.UTF_8));
      } else {
        bytes.write(EDGES[random.nextInt(EDGES.length)]);
        random.ints(random.nextInt(4), 3, 9).forEach(edge -> bytes.write(EDGES[edge]));
      }
    }
    return bytes.toByteArray();
  }

  private static boolean decodes(byte[] bytes, int from, int to) {
    return !StandardCharsets.UTF_8
        .newDecoder()
        .decode(ByteBuffer.wrap(bytes, from, to - from), CharBuffer.allocate(256), true)
        .isError();
  }
}
