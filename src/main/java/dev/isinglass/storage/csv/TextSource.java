package dev.isinglass.storage.csv;

import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/// How a file's bytes become UTF-8 text. Offsets elsewhere in this package count that text's bytes.
///
/// @param markLength the bytes of the byte-order mark
record TextSource(boolean gzipped, Charset charset, int markLength) {
  private static final int BUFFER = 64 << 10;
  private static final int HEAD = 1024;
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  /// Longer marks first: UTF-32LE's starts with UTF-16LE's.
  private static final List<Charset> MARKED =
      List.of(
          StandardCharsets.UTF_32LE,
          StandardCharsets.UTF_32BE,
          StandardCharsets.UTF_8,
          StandardCharsets.UTF_16LE,
          StandardCharsets.UTF_16BE);

  /// Reads the whole file if it may be UTF-8, since its last line can show that it is not.
  static TextSource detect(OpenFile file, @Nullable Charset given) throws IOException {
    boolean gzipped =
        file.size() >= 2 && Arrays.equals(file.read(0, 2), new byte[] {0x1F, (byte) 0x8B});
    byte[] head;
    try (InputStream in = bytes(file, gzipped)) {
      head = in.readNBytes(HEAD);
    }
    TextSource source = fromHead(head, gzipped, given);
    if (!source.charset.equals(StandardCharsets.UTF_8)) {
      return source;
    }
    Utf8Census census;
    try (InputStream in = bytes(file, gzipped)) {
      census = Utf8Census.of(in);
    }
    if (census.invalid() == 0) {
      return source;
    }
    // Two Windows-1252 characters in a row are seldom also UTF-8.
    if (given == null && source.markLength == 0 && census.valid() * 10 < census.invalid()) {
      return new TextSource(gzipped, WINDOWS, 0);
    }
    throw new MalformedFileException(
        ("line %d is not UTF-8, as the file otherwise seems to be; mend the line, or name the"
                + " encoding with read_csv's option encoding => 'windows-1252'")
            .formatted(census.firstInvalidLine()));
  }

  /// Whether text can be read from an offset without reading what precedes it.
  boolean isSeekable() {
    return !gzipped && charset.equals(StandardCharsets.UTF_8);
  }

  /// The text from an offset on.
  InputStream open(OpenFile file, long offset) throws IOException {
    if (isSeekable()) {
      return file.stream(markLength + offset);
    }
    InputStream in = bytes(file, gzipped);
    in.skipNBytes(markLength);
    if (!charset.equals(StandardCharsets.UTF_8)) {
      Reader decoded = new InputStreamReader(in, charset.newDecoder());
      in = ReaderInputStream.builder().setReader(decoded).setCharset(StandardCharsets.UTF_8).get();
    }
    skip(in, offset);
    return in;
  }

  /// Faster than the streams' own `skip`, which works in small steps.
  static void skip(InputStream in, long bytes) throws IOException {
    byte[] unused = new byte[Math.clamp(bytes, 0, BUFFER)];
    for (long left = bytes; left > 0; left -= BUFFER) {
      in.readNBytes(unused, 0, Math.clamp(left, 0, BUFFER));
    }
  }

  static MalformedFileException failure(IOException cause) {
    return new MalformedFileException(
        cause instanceof CharacterCodingException
            ? "it has bytes that are not text in its encoding; name the right one with read_csv's"
                + " option encoding"
            : "its gzip data is damaged or cut short (" + cause.getMessage() + ")",
        cause);
  }

  private static TextSource fromHead(byte[] head, boolean gzipped, @Nullable Charset given) {
    for (Charset charset : MARKED) {
      byte[] mark = "\uFEFF".getBytes(charset);
      if (head.length >= mark.length && Arrays.equals(head, 0, mark.length, mark, 0, mark.length)) {
        boolean agrees = given == null || given.name().startsWith("UTF");
        return new TextSource(gzipped, agrees || given == null ? charset : given, mark.length);
      }
    }
    if (given != null && !given.equals(StandardCharsets.UTF_16)) {
      return new TextSource(gzipped, given, 0);
    }
    // In UTF-16 every separator, digit and line break has a zero byte, always on the same side.
    int[] zeros = new int[2];
    for (int at = 0; at < head.length; at++) {
      zeros[at & 1] += head[at] == 0 ? 1 : 0;
    }
    int most = Math.max(zeros[0], zeros[1]);
    if (given == null && (most * 16 <= head.length || most < 4 * Math.min(zeros[0], zeros[1]))) {
      return new TextSource(gzipped, StandardCharsets.UTF_8, 0);
    }
    return new TextSource(
        gzipped, zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE, 0);
  }

  private static InputStream bytes(OpenFile file, boolean gzipped) throws IOException {
    return gzipped ? new GZIPInputStream(file.stream(0), BUFFER) : file.stream(0);
  }
}
