package dev.isinglass.storage.array.model;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.storage.file.MalformedFileException;
import org.jspecify.annotations.Nullable;

/// The stored values of one box of one variable, and the chunk that was decoded for it last.
public final class RawValues {
  private final Buffer values;
  private final Buffer text;
  private long textBytes;
  final Buffer chunk;
  @Nullable Object chunkKey;

  public RawValues(Memory memory) {
    values = memory.buffer();
    text = memory.buffer();
    chunk = memory.buffer();
  }

  public Buffer values() {
    return values;
  }

  /// What [Element#STRING] values point into.
  public Buffer text() {
    return text;
  }

  /// Makes room for the values of a new box.
  public Buffer restart(long bytes) {
    textBytes = 0;
    text.ensure(0);
    return values.reset(bytes);
  }

  /// Makes room for a string at the end of [#text], and gives the value that stands for it.
  public long addString(int length) {
    if (length < 0 || textBytes + length > Integer.MAX_VALUE) {
      throw new MalformedFileException("a block of it has over 2 GiB of text");
    }
    long value = (long) length << 32 | textBytes;
    textBytes += length;
    text.ensure(textBytes);
    return value;
  }

  /// Where in [#text] the string starts that a value stands for.
  public static long startOf(long string) {
    return string & Integer.MAX_VALUE;
  }

  /// Sets the first `bytes` of the values to copies of one.
  void fill(byte[] value, long bytes) {
    if (bytes > 0) {
      values.copyFrom(value, 0, 0, value.length);
    }
    for (long done = value.length; done < bytes; done *= 2) {
      values.copyFrom(values, 0, done, Math.min(done, bytes - done));
    }
  }
}
