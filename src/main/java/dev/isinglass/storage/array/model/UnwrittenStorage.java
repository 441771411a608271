package dev.isinglass.storage.array.model;

/// A variable that is fill throughout.
public final class UnwrittenStorage implements ArrayStorage {
  private final byte[] fill;

  public UnwrittenStorage(byte[] fill) {
    this.fill = fill;
  }

  @Override
  public void read(Slab slab, ArrayIo io, RawValues target) {
    long bytes = slab.cells() * fill.length;
    target.restart(bytes);
    target.fill(fill, bytes);
  }
}
