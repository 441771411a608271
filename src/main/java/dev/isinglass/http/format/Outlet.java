package dev.isinglass.http.format;

import java.io.OutputStream;
import java.lang.foreign.MemorySegment;

/// Where an encoder's bytes go. Writes may block, and report failure unchecked.
public abstract class Outlet extends OutputStream {
  /// Takes a copy of `bytes`, which the caller may reuse at once.
  public abstract void write(MemorySegment bytes);

  @Override
  public final void write(byte[] bytes, int offset, int length) {
    write(MemorySegment.ofArray(bytes).asSlice(offset, length));
  }

  @Override
  public final void write(byte[] bytes) {
    write(MemorySegment.ofArray(bytes));
  }

  @Override
  public final void write(int value) {
    write(new byte[] {(byte) value});
  }
}
