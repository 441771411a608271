package dev.isinglass.storage.csv;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/// How much of a stream is UTF-8.
///
/// @param valid the characters beyond ASCII that are well formed
/// @param invalid the byte sequences that are not
record Utf8Census(long valid, long invalid, long firstInvalidLine) {
  private static final int BUFFER = 32 << 10;

  static Utf8Census of(InputStream in) throws IOException {
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    ByteBuffer bytes = ByteBuffer.allocate(BUFFER);
    CharBuffer text = CharBuffer.allocate(BUFFER);
    char[] decoded = text.array();
    long valid = 0;
    long invalid = 0;
    long line = 1;
    for (boolean ended = false; !ended; bytes.compact()) {
      int read = in.read(bytes.array(), bytes.position(), bytes.remaining());
      ended = read < 0;
      bytes.position(bytes.position() + Math.max(read, 0)).flip();
      CoderResult result;
      do {
        result = decoder.decode(bytes, text.clear(), ended);
        int breaks = 0;
        for (int at = 0; at < text.position(); at++) {
          breaks += decoded[at] == '\n' ? 1 : 0;
          valid += decoded[at] > 0x7F ? 1 : 0;
        }
        line += invalid == 0 ? breaks : 0;
        if (result.isError()) {
          invalid++;
          bytes.position(bytes.position() + result.length());
        }
      } while (result.isError());
    }
    return new Utf8Census(valid, invalid, line);
  }
}
