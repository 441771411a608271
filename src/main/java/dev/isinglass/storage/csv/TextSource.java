package dev.isinglass.storage.csv;

import dev.isinglass.report.Warning;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/// How a file's bytes become UTF-8 text. Offsets elsewhere in this package count that text's bytes.
///
/// @param markLength the bytes of the byte-order mark
record TextSource(Packing packing, Charset charset, int markLength) {
  private static final int BUFFER = 64 << 10;
  private static final int HEAD = 1024;
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  private static final List<ByteOrderMark> MARKS =
      List.of(
          ByteOrderMark.UTF_8,
          ByteOrderMark.UTF_16LE,
          ByteOrderMark.UTF_16BE,
          ByteOrderMark.UTF_32LE,
          ByteOrderMark.UTF_32BE);

  /// Reads the whole file if it may be UTF-8, since its last line can show that it is not.
  static TextSource detect(OpenFile file, @Nullable Charset given) throws IOException {
    Packing packing = Packing.of(file);
    byte[] head;
    try (InputStream in = packing.unpack(file)) {
      head = in.readNBytes(HEAD);
    }
    TextSource source = fromHead(head, packing, given);
    if (!source.charset.equals(StandardCharsets.UTF_8)) {
      return source;
    }
    Utf8Census census;
    try (InputStream in = packing.unpack(file)) {
      census = Utf8Census.of(in);
    }
    if (census.invalid() == 0) {
      return source;
    }
    // Two Windows-1252 characters in a row are seldom also UTF-8.
    if (given == null && source.markLength == 0 && census.valid() * 10 < census.invalid()) {
      return new TextSource(packing, WINDOWS, 0);
    }
    throw new MalformedFileException(
        ("line %d is not UTF-8, as the file otherwise seems to be; mend the line, or name the"
                + " encoding with read_csv's option encoding => 'windows-1252'")
            .formatted(census.firstInvalidLine()));
  }

  /// Whether text can be read from an offset without reading what precedes it.
  boolean isSeekable() {
    return packing == Packing.NONE && charset.equals(StandardCharsets.UTF_8);
  }

  /// Says so if neither the user nor a byte-order mark named the encoding, and it is not UTF-8.
  Optional<Warning> guess(@Nullable Charset given) {
    if (given != null || markLength > 0 || charset.equals(StandardCharsets.UTF_8)) {
      return Optional.empty();
    }
    return Optional.of(
        new Warning(
            Warning.Code.ENCODING_GUESSED,
            "It is not UTF-8, and was read as "
                + charset.name()
                + "; read_csv's option encoding names another, or confirms this one"));
  }

  /// The text from an offset on.
  InputStream open(OpenFile file, long offset) throws IOException {
    if (isSeekable()) {
      return file.stream(markLength + offset);
    }
    InputStream in = packing.unpack(file);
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
            : "its compressed data is damaged or cut short (" + cause.getMessage() + ")",
        cause);
  }

  private static TextSource fromHead(byte[] head, Packing packing, @Nullable Charset given)
      throws IOException {
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setByteArray(head)
            .setByteOrderMarks(MARKS.toArray(ByteOrderMark[]::new))
            .get()) {
      if (in.hasBOM()) {
        Charset charset =
            given == null || given.name().startsWith("UTF")
                ? Charset.forName(in.getBOMCharsetName())
                : given;
        return new TextSource(packing, charset, in.getBOM().length());
      }
    }
    if (given != null && !given.equals(StandardCharsets.UTF_16)) {
      return new TextSource(packing, given, 0);
    }
    // In UTF-16 every separator, digit and line break has a zero byte, always on the same side.
    int[] zeros = new int[2];
    for (int at = 0; at < head.length; at++) {
      zeros[at & 1] += head[at] == 0 ? 1 : 0;
    }
    int most = Math.max(zeros[0], zeros[1]);
    if (given == null && (most * 16 <= head.length || most < 4 * Math.min(zeros[0], zeros[1]))) {
      return new TextSource(packing, StandardCharsets.UTF_8, 0);
    }
    return new TextSource(
        packing, zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE, 0);
  }
}
