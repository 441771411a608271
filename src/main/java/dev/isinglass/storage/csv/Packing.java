package dev.isinglass.storage.csv;

import com.github.luben.zstd.ZstdInputStream;
import dev.isinglass.storage.file.OpenFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;

/// How a text file is compressed.
enum Packing {
  NONE,
  GZIP,
  ZSTD;

  /// What may follow `.csv` in a file's name.
  static final List<String> ENDINGS = List.of("", ".gz", ".zst", ".zstd");

  private static final int BUFFER = 64 << 10;

  /// By its first bytes, whatever its name.
  static Packing of(OpenFile file) {
    int magic =
        ByteBuffer.wrap(Arrays.copyOf(file.read(0, (int) Math.min(4, file.size())), 4)).getInt();
    if (magic >>> 16 == 0x1F8B) {
      return GZIP;
    }
    // Parallel compressors begin with a skippable frame.
    return magic == 0x28B52FFD || (magic & 0xF0FFFFFF) == 0x502A4D18 ? ZSTD : NONE;
  }

  InputStream unpack(OpenFile file) throws IOException {
    return switch (this) {
      case NONE -> file.stream(0);
      case GZIP -> new GZIPInputStream(file.stream(0), BUFFER);
      case ZSTD -> new BufferedInputStream(new ZstdInputStream(file.stream(0)), BUFFER);
    };
  }
}
