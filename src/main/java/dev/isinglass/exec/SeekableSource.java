package dev.isinglass.exec;

import dev.isinglass.column.Memory;

/// A source whose rows are at hand, so that any range of them can be read, and more than once.
public interface SeekableSource extends Source {
  @Override
  RangeCursor cursor(Memory memory);
}
