package dev.isinglass.storage.array.codec;

import dev.isinglass.column.Buffer;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.zip.CRC32C;

/// The checksums that follow a chunk, in 32 bits.
public enum ChunkChecksum implements ChunkCodec {
  FLETCHER32 {
    @Override
    boolean matches(Buffer bytes, long length, int stated) {
      long low = 0;
      long high = 0;
      for (long at = 0; at < length; at += 2) {
        low +=
            (bytes.getByte(at) & 0xFF) << 8 | (at + 1 < length ? bytes.getByte(at + 1) & 0xFF : 0);
        high += low;
        if ((at & 0xFFFF) == 0) {
          low %= 0xFFFF;
          high %= 0xFFFF;
        }
      }
      // Writers give 0 or 0xFFFF for a multiple of 0xFFFF.
      return (low - (stated & 0xFFFF)) % 0xFFFF == 0 && (high - (stated >>> 16)) % 0xFFFF == 0;
    }
  },

  CRC_32C {
    @Override
    boolean matches(Buffer bytes, long length, int stated) {
      CRC32C sum = new CRC32C();
      sum.update(bytes.segment().asSlice(0, length).asByteBuffer());
      return (int) sum.getValue() == stated;
    }
  };

  abstract boolean matches(Buffer bytes, long length, int stated);

  @Override
  public long decode(Buffer input, long length, Buffer output, long most) {
    long size = length - 4;
    if (size < 0 || !matches(input, size, input.getIntAt(size))) {
      throw new MalformedFileException("a chunk does not match its checksum");
    }
    output.ensure(size).copyFrom(input, 0, 0, size);
    return size;
  }
}
