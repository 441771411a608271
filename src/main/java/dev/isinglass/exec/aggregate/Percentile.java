package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.expr.aggregate.RankedValues;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.BiConsumer;

/// A percentile of values that fit in a word. It keeps every value, puts each group's together, and
/// selects the ranks that are asked for. Nothing is sorted, and each step goes through its buffers
/// in order, so they may be on disk.
final class Percentile implements Accumulator.Partial {
  /// A value and its group.
  static final int BYTES_PER_VALUE = 12;

  private final BiConsumer<RankedValues, Vector> appendResult;
  private final Memory memory;

  /// Turns [Order#words] into signed words that rise in the call's order, and back.
  private final long flip;

  private final long[] batchWords = new long[Batch.CAPACITY];

  /// Kept only while there are several groups.
  private final Buffer groupOfWord;

  /// Once the words are arranged: where each group's start, and then where the last one's end.
  private final Buffer starts;

  private Buffer words;
  private long size;
  private int groups;
  private boolean arranged;
  private double fraction;

  Percentile(BiConsumer<RankedValues, Vector> appendResult, boolean descending, Memory memory) {
    this.appendResult = appendResult;
    this.memory = memory;
    this.flip = descending ? Long.MAX_VALUE : Long.MIN_VALUE;
    this.words = memory.buffer(0);
    this.groupOfWord = memory.buffer();
    this.starts = memory.buffer();
  }

  @Override
  public void grow(int wanted) {
    if (groups <= 1 && wanted > 1) {
      groupOfWord.ensure(4 * size).fill(0, 4 * size, 0);
    }
    groups = Math.max(groups, wanted);
  }

  @Override
  public void add(Vector[] args, int[] groupOfRow, int count) {
    fraction = args[1].values().getDouble(0);
    Order.words(args[0], 0, 0, count, batchWords);
    for (int i = 0; i < count; i++) {
      batchWords[i] ^= flip;
    }
    makeRoom(count);
    MemorySegment.copy(batchWords, 0, words.segment(), ValueLayout.JAVA_LONG, 8 * size, count);
    if (groups > 1) {
      MemorySegment.copy(
          groupOfRow, 0, groupOfWord.segment(), ValueLayout.JAVA_INT, 4 * size, count);
    }
    size += count;
  }

  private void makeRoom(long count) {
    words.ensure(8 * (size + count));
    if (groups > 1) {
      groupOfWord.ensure(4 * (size + count));
    }
  }

  /// The group's words, and the fraction.
  @Override
  public List<DataType> stateTypes() {
    return List.of(DataType.VARBINARY, DataType.DOUBLE);
  }

  @Override
  public void export(int from, int count, Vector[] states) {
    arrange();
    long first = starts.getLong(from);
    long bytes = 8 * (starts.getLong((long) from + count) - first);
    states[0].reset(count);
    states[0].ensureBytes(bytes).copyFrom(words, 8 * first, 0, bytes);
    states[1].reset(count);
    for (int i = 0; i < count; i++) {
      states[0].values().setInt(i + 1L, (int) (8 * (starts.getLong(from + i + 1L) - first)));
      states[1].values().setDouble(i, fraction);
    }
  }

  @Override
  public void merge(Vector[] states, int[] groupOfRow, int count) {
    Vector lists = states[0];
    for (int i = 0; i < count; i++) {
      int length = (lists.end(i) - lists.start(i)) / 8;
      if (length > 0) {
        fraction = states[1].values().getDouble(i);
        makeRoom(length);
        words.copyFrom(lists.text(), lists.start(i), 8 * size, 8L * length);
        for (int word = 0; groups > 1 && word < length; word++) {
          groupOfWord.setInt(size + word, groupOfRow[i]);
        }
        size += length;
      }
    }
  }

  /// Puts each group's words together, after the last has come and before the first [#finish].
  void arrange() {
    if (arranged) {
      return;
    }
    arranged = true;
    starts.reset(8 * (groups + 2L)).fill(0, 8 * (groups + 2L), 0);
    if (groups <= 1) {
      starts.setLong(1, size);
      return;
    }
    // Each count stands two places on; filling a group then moves its start to where it ends.
    for (long word = 0; word < size; word++) {
      long place = groupOfWord.getInt(word) + 2L;
      starts.setLong(place, starts.getLong(place) + 1);
    }
    for (long place = 2; place <= groups; place++) {
      starts.setLong(place, starts.getLong(place) + starts.getLong(place - 1));
    }
    Buffer together = memory.buffer(8 * size);
    for (long word = 0; word < size; word++) {
      long place = groupOfWord.getInt(word) + 1L;
      long next = starts.getLong(place);
      together.setLong(next, words.getLong(word));
      starts.setLong(place, next + 1);
    }
    words.free();
    groupOfWord.free();
    words = together;
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.clear();
    for (long group = from; group < (long) from + count; group++) {
      long start = starts.getLong(group);
      long end = starts.getLong(group + 1);
      if (start == end) {
        out.appendNull();
      } else {
        appendResult.accept(new GroupWords(new Quickselect(words, start, end), end - start), out);
      }
    }
  }

  private final class GroupWords implements RankedValues {
    private final Quickselect ranks;
    private final long count;

    GroupWords(Quickselect ranks, long count) {
      this.ranks = ranks;
      this.count = count;
    }

    @Override
    public long size() {
      return count;
    }

    @Override
    public double fraction() {
      return fraction;
    }

    @Override
    public double number(long rank) {
      long word = ranks.select(rank) ^ flip;
      return Double.longBitsToDouble(word ^ (~word >> 63 | Long.MIN_VALUE));
    }

    @Override
    public void append(long rank, Vector out) {
      Order.appendWord(out, ranks.select(rank) ^ flip);
    }
  }
}
