package dev.isinglass.storage.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.storage.file.MalformedFileException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class Lz4FramesTest {
  /// Made by liblz4, with the content's size and both kinds of checksum.
  private static final String FRAME =
      "04224d187c402b00000000000000a9150000003f616263030008d02c20616e642074686520656e6410f789fd00000000e1bee314";

  @Test
  void checksumsAreVerified() {
    byte[] frame = HexFormat.of().parseHex(FRAME);
    assertThat(expand(frame)).isEqualTo("abc".repeat(10) + ", and the end");
    frame[frame.length - 14] ^= 1;
    assertThatThrownBy(() -> expand(frame)).isInstanceOf(MalformedFileException.class);
  }

  private static String expand(byte[] frame) {
    try (MemoryPool pool = new MemoryPool(1 << 20);
        Memory memory = pool.open()) {
      Buffer in = memory.buffer(frame.length);
      in.copyFrom(frame, 0, 0, frame.length);
      Buffer out = memory.buffer();
      int length = (int) Lz4Frames.expand(in, frame.length, out, 100);
      return new String(out.toArray(0, length), StandardCharsets.US_ASCII);
    }
  }
}
