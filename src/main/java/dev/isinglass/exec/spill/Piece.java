package dev.isinglass.exec.spill;

import dev.isinglass.exec.RowBuffer;

/// Up to a batch of rows that were set aside.
public sealed interface Piece {
  int count();

  record InMemory(RowBuffer rows, int from, int count) implements Piece {}

  record OnDisk(SpillFile file, long position, int length, int count) implements Piece {}
}
