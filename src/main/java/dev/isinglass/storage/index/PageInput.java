package dev.isinglass.storage.index;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/// Reads what a [PageOutput] wrote. The bytes must have passed their [#checksum].
public final class PageInput {
  private final ByteBuffer buffer;

  PageInput(ByteBuffer buffer) {
    this.buffer = buffer;
  }

  PageInput(byte[] bytes) {
    this(ByteBuffer.wrap(bytes));
  }

  static PageInput ofCompressed(byte[] packed) {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      return new PageInput(in.readAllBytes());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  static long checksum(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return checksum.getValue();
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = buffer.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  int count() {
    return (int) number();
  }

  long word() {
    return buffer.getLong();
  }

  boolean flag() {
    return number() != 0;
  }

  byte[] bytes() {
    byte[] value = new byte[count()];
    buffer.get(value);
    return value;
  }

  public String text() {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  @Nullable String optionalText() {
    return flag() ? text() : null;
  }

  <T> List<T> list(Supplier<T> item) {
    int size = count();
    if (size == 0) {
      return List.of();
    }
    List<T> items = new ArrayList<>(size);
    while (items.size() < size) {
      items.add(item.get());
    }
    return items;
  }

  boolean hasMore() {
    return buffer.hasRemaining();
  }

  int size() {
    return buffer.limit();
  }
}
