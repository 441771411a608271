package dev.isinglass.storage.index;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/// Builds the bytes that a [PageInput] reads.
public final class PageOutput {
  private ByteBuffer buffer = ByteBuffer.allocate(64);

  /// Small numbers take one byte, and negative ones ten.
  public PageOutput number(long value) {
    room(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      buffer.put((byte) (rest | 0x80));
      rest >>>= 7;
    }
    buffer.put((byte) rest);
    return this;
  }

  /// By position, so an index needs a new version when such an enum changes.
  @SuppressWarnings("EnumOrdinal")
  PageOutput constant(Enum<?> value) {
    return number(value.ordinal());
  }

  PageOutput word(long value) {
    room(Long.BYTES);
    buffer.putLong(value);
    return this;
  }

  PageOutput flag(boolean value) {
    return number(value ? 1 : 0);
  }

  PageOutput bytes(byte[] value) {
    return number(value.length).raw(value);
  }

  PageOutput raw(byte[] value) {
    room(value.length);
    buffer.put(value);
    return this;
  }

  public PageOutput text(String value) {
    return bytes(value.getBytes(StandardCharsets.UTF_8));
  }

  PageOutput optionalText(@Nullable String value) {
    return value == null ? flag(false) : flag(true).text(value);
  }

  <T> PageOutput list(Collection<T> items, Consumer<T> item) {
    number(items.size());
    items.forEach(item);
    return this;
  }

  int size() {
    return buffer.position();
  }

  byte[] toBytes() {
    return Arrays.copyOf(buffer.array(), size());
  }

  byte[] compressed() {
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED)) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new DeflaterOutputStream(packed, deflater, 8192)) {
        out.write(buffer.array(), 0, size());
      }
      return packed.toByteArray();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private void room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * size() + bytes).put(buffer.flip());
    }
  }
}
