package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.file.MalformedFileException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// Reads the little-endian fields of one structure, in order.
final class Hdf5Fields {
  private final Hdf5File file;
  private final long position;
  private final byte[] bytes;
  private int at;
  private int end;

  /// @param position of the bytes in the file
  Hdf5Fields(Hdf5File file, long position, byte[] bytes) {
    this.file = file;
    this.position = position;
    this.bytes = bytes;
    this.end = bytes.length;
  }

  /// The remaining fields, to be read apart from these.
  Hdf5Fields copy() {
    Hdf5Fields copy = new Hdf5Fields(file, position, bytes);
    copy.at = at;
    copy.end = end;
    return copy;
  }

  /// Takes a structure within this one.
  Hdf5Fields take(long length) {
    Hdf5Fields part = copy();
    part.end = skip(length).at;
    return part;
  }

  Hdf5Fields skip(long length) {
    if (length < 0 || length > remaining()) {
      throw damaged("structure");
    }
    at += (int) length;
    return this;
  }

  int remaining() {
    return end - at;
  }

  /// Of the next field, in the file.
  long position() {
    return position + at;
  }

  long number(int size) {
    skip(size);
    long value = 0;
    for (int i = 1; i <= size; i++) {
      value = value << 8 | (bytes[at - i] & 0xFF);
    }
    return value;
  }

  int oneByte() {
    return (int) number(1);
  }

  int twoBytes() {
    return (int) number(2);
  }

  /// Or [Hdf5File#NOWHERE].
  long address() {
    return orMinusOne(file.addressSize());
  }

  /// Or -1 for "unlimited".
  long length() {
    return orMinusOne(file.lengthSize());
  }

  private long orMinusOne(int size) {
    long value = number(size);
    return value == -1L >>> (64 - 8 * size) ? -1 : value;
  }

  byte[] bytes(long length) {
    skip(length);
    return Arrays.copyOfRange(bytes, at - (int) length, at);
  }

  /// Text up to a NUL or the end.
  String text() {
    int length = 0;
    while (length < remaining() && bytes[at + length] != 0) {
      length++;
    }
    return new String(bytes(length), StandardCharsets.UTF_8);
  }

  Hdf5Fields expect(String signature) {
    for (int i = 0; i < signature.length(); i++) {
      if (oneByte() != signature.charAt(i)) {
        throw damaged(signature + " block");
      }
    }
    return this;
  }

  /// These fields without the checksum that ends them, which must be right.
  Hdf5Fields verified(String what) {
    int stated = (int) copy().skip(remaining() - 4).number(4);
    end -= 4;
    if (Lookup3.hash(bytes, at, end) != stated) {
      throw damaged(what);
    }
    return this;
  }

  static MalformedFileException damaged(String what) {
    return new MalformedFileException("an HDF5 " + what.strip() + " in it is damaged");
  }

  /// The bytes that HDF5 takes to write numbers up to `most`.
  static int sizeFor(long most) {
    return log2(most) / 8 + 1;
  }

  /// Rounded down.
  static int log2(long value) {
    return 63 - Long.numberOfLeadingZeros(Math.max(1, value));
  }
}
