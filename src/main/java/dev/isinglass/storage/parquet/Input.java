package dev.isinglass.storage.parquet;

import dev.isinglass.column.Buffer;
import dev.isinglass.storage.file.MalformedFileException;

/// A position in a run of a buffer's bytes. Every claim on those bytes is checked against its end.
final class Input {
  private final Leaf leaf;
  Buffer bytes;
  long position;
  long end;

  Input(Leaf leaf, Buffer bytes) {
    this.leaf = leaf;
    this.bytes = bytes;
  }

  void point(Buffer buffer, long from, long length) {
    bytes = buffer;
    position = from;
    end = from + length;
  }

  /// Hands the next bytes over to another input.
  void split(long length, Input target) {
    target.point(bytes, take(length), length);
  }

  long remaining() {
    return end - position;
  }

  /// Moves past `length` bytes, and returns where they start.
  long take(long length) {
    if (length < 0 || length > end - position) {
      throw damaged();
    }
    position += length;
    return position - length;
  }

  int nextByte() {
    return bytes.getByte(take(1)) & 0xFF;
  }

  int nextInt() {
    return bytes.getIntAt(take(4));
  }

  long nextVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = nextByte();
      value |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw damaged();
  }

  MalformedFileException damaged() {
    return leaf.malformed("has a damaged page");
  }
}
