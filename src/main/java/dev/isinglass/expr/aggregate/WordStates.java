package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.util.Collections;
import java.util.List;

/// An accumulator whose state is a few words for each group, side by side so that a row costs one
/// cache miss. Words that few groups ever need may follow them; those lie apart, and take no
/// memory
/// until one is written. A group starts as zeros.
abstract class WordStates implements Accumulator.Mergeable {
  final Buffer state;
  final int width;
  private final Buffer rare;
  private final int rareWidth;
  private final long[] other;
  private int groups;
  private int rareGroups;

  WordStates(int width, Memory memory) {
    this(width, 0, memory);
  }

  WordStates(int width, int rareWidth, Memory memory) {
    this.width = width;
    this.rareWidth = rareWidth;
    this.other = new long[width + rareWidth];
    this.state = memory.buffer();
    this.rare = memory.buffer();
  }

  /// Combines one exported state with the one whose first word is `at`.
  abstract void merge(long at, long[] other);

  /// Appends the result of the state whose first word is `at`.
  abstract void finish(long at, Vector out);

  @Override
  public final void grow(int wanted) {
    if (wanted > groups) {
      long bytes = 8L * width;
      state.ensure(bytes * wanted).fill(bytes * groups, bytes * (wanted - groups), 0);
      groups = wanted;
    }
  }

  @Override
  public final List<DataType> stateTypes() {
    return Collections.nCopies(other.length, DataType.BIGINT);
  }

  @Override
  public final void export(int from, int count, Vector[] states) {
    for (int word = 0; word < width; word++) {
      states[word].reset(count);
      Buffer out = states[word].values();
      for (int i = 0; i < count; i++) {
        out.setLong(i, state.getLong((long) (from + i) * width + word));
      }
    }
    for (int word = 0; word < rareWidth; word++) {
      states[width + word].reset(count);
      Buffer out = states[width + word].values();
      for (int i = 0; i < count; i++) {
        out.setLong(i, rareWord(from + i, word));
      }
    }
  }

  @Override
  public final void merge(Vector[] states, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      for (int word = 0; word < other.length; word++) {
        other[word] = states[word].values().getLong(i);
      }
      merge((long) groups[i] * width, other);
    }
  }

  @Override
  public final void combine(int from, int into) {
    for (int word = 0; word < width; word++) {
      other[word] = state.getLong((long) from * width + word);
    }
    for (int word = 0; word < rareWidth; word++) {
      other[width + word] = rareWord(from, word);
    }
    merge((long) into * width, other);
  }

  @Override
  public final void clear(int from, int count) {
    state.fill(8L * width * from, 8L * width * count, 0);
    if (from < rareGroups) {
      rare.fill(8L * rareWidth * from, 8L * rareWidth * Math.min(count, rareGroups - from), 0);
    }
  }

  @Override
  public final void finish(int from, int count, Vector out) {
    out.clear();
    for (int i = 0; i < count; i++) {
      finish((long) (from + i) * width, out);
    }
  }

  final long rareWord(int group, int word) {
    return group < rareGroups ? rare.getLong((long) group * rareWidth + word) : 0;
  }

  final void setRareWord(int group, int word, long value) {
    if (group >= rareGroups) {
      long bytes = 8L * rareWidth;
      rare.ensure(bytes * groups).fill(bytes * rareGroups, bytes * (groups - rareGroups), 0);
      rareGroups = groups;
    }
    rare.setLong((long) group * rareWidth + word, value);
  }

  final void increase(long at, long amount) {
    state.setLong(at, state.getLong(at) + amount);
  }
}
