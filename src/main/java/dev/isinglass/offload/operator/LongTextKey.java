package dev.isinglass.offload.operator;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.sort.StringRanks;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.plan.physical.SortKey;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/// A sort key of long text, as words for a device. `NormalizedKeys` would rank such text, which is
/// to have the engine sort it. Here it is spelt out as far as most rows reach, and only the rows
/// that reach further are ranked, among themselves, in one more word.
final class LongTextKey {
  /// What `NormalizedKeys` spells out itself.
  private static final int SHORT_WORDS = 4;

  private final Vector text;
  private final SortKey key;
  private final DeviceWork work;
  private final long flip;

  LongTextKey(Vector text, SortKey key, DeviceWork work) {
    this.text = text;
    this.key = key;
    this.work = work;
    this.flip = key.descending() ? -1 : 0;
  }

  static boolean suits(Vector column) {
    return column.layout() == Layout.BYTES
        && column.dictionary() == null
        && column.longest() > SHORT_WORDS * Order.BYTES_PER_WORD;
  }

  /// The words that tell rows apart, most significant first.
  ///
  /// @param mostWords at least three
  List<MemorySegment> words(int mostWords) throws DeviceException {
    List<MemorySegment> words = new ArrayList<>();
    if (text.mayHaveNulls()) {
      words.add(nullFlags());
    }
    // Half as much again as the mean, so the words take little more room than the text does.
    long usual = 3 * text.byteSize() / (2L * text.size());
    int levels =
        Math.clamp(
            Math.ceilDiv(Math.min(text.longest(), usual), Order.BYTES_PER_WORD), 1, mostWords - 2);
    words.addAll(spellOut(levels));
    int[] longer =
        IntStream.range(0, text.size())
            .filter(row -> text.end(row) - text.start(row) > levels * Order.BYTES_PER_WORD)
            .filter(row -> !text.isNull(row))
            .toArray();
    if (longer.length > 1) {
      words.add(rank(longer));
    }
    return words;
  }

  private MemorySegment nullFlags() throws DeviceException {
    MemorySegment flags = work.input(8L * text.size());
    for (int row = 0; row < text.size(); row++) {
      flags.setAtIndex(JAVA_LONG, row, text.isNull(row) == key.nullsFirst() ? 0 : 1);
    }
    return flags;
  }

  /// Leaves out the words that all rows share, such as those of a common prefix.
  private List<MemorySegment> spellOut(int levels) throws DeviceException {
    List<MemorySegment> words = new ArrayList<>();
    for (int level = 0; level < levels; level++) {
      words.add(work.input(8L * text.size()));
    }
    BitSet varying = new BitSet();
    work.workers()
        .forEachRange(
            text.size(),
            () -> {
              long[] values = new long[Batch.CAPACITY];
              return (from, count) -> {
                for (int level = 0; level < levels; level++) {
                  if (load(level, from, count, values)) {
                    synchronized (varying) {
                      varying.set(level);
                    }
                  }
                  MemorySegment.copy(values, 0, words.get(level), JAVA_LONG, 8L * from, count);
                }
              };
            });
    return varying.stream().mapToObj(words::get).toList();
  }

  /// Returns whether any of the words differs from the first row's.
  private boolean load(int level, int from, int count, long[] values) {
    long first = word(0, level);
    long differences = 0;
    for (int i = 0; i < count; i++) {
      values[i] = word(from + i, level);
      differences |= values[i] ^ first;
    }
    return differences != 0;
  }

  private long word(int row, int level) {
    return text.isNull(row) ? 0 : Order.stringWord(text, row, level) ^ flip;
  }

  /// Other rows get zero. They tie with none of these, whose last word says that more follows.
  private MemorySegment rank(int[] rows) throws DeviceException {
    try (Memory scratch = work.scratch().child()) {
      Vector picked = new Vector(text.type(), scratch);
      Copy.append(text, rows, 0, rows.length, picked);
      Buffer ranks = StringRanks.of(picked, work.workers(), scratch);
      MemorySegment word = work.input(8L * text.size()).fill((byte) 0);
      for (int i = 0; i < rows.length; i++) {
        int rank = ranks.getInt(i);
        word.setAtIndex(JAVA_LONG, rows[i], key.descending() ? rows.length - rank : rank);
      }
      return word;
    }
  }
}
