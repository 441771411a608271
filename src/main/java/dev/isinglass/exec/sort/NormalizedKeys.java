package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;
import dev.isinglass.plan.physical.SortKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Key columns as unsigned words, most significant first, that order as the rows do and are equal
/// where the rows group together. Direction, NULLs, float order and strings are folded in, and each
/// part takes only the bits that its range needs. The engine's sort and the devices share this
/// form.
public final class NormalizedKeys {
  /// A longer string is ranked rather than spelt out.
  private static final int MOST_STRING_WORDS = 4;

  /// One stretch of a key, as unsigned ascending values.
  @FunctionalInterface
  private interface Digits {
    void load(int from, int count, long[] values);
  }

  /// Digits with their range. Rows that are NULL in `nulls` take the least value.
  private record Part(
      Digits digits, @Nullable Vector nulls, boolean descending, long least, long greatest) {
    int bits() {
      return 64 - Long.numberOfLeadingZeros(greatest - least);
    }
  }

  private final int rows;
  private final Workers workers;
  private final Memory memory;
  private final List<List<Part>> words = new ArrayList<>();
  private int freeBits;

  /// Looks at all rows, to find their ranges.
  ///
  /// @param memory holds the ranks of strings, for as long as this is used
  public NormalizedKeys(Batch batch, List<SortKey> keys, Workers workers, Memory memory) {
    this.rows = batch.size();
    this.workers = workers;
    this.memory = memory;
    for (SortKey key : keys) {
      Vector column = batch.column(key.column());
      if (column.mayHaveNulls()) {
        add(nullFlags(column), null, key.nullsFirst());
      }
      for (Digits digits : digits(column)) {
        add(digits, column.mayHaveNulls() ? column : null, key.descending());
      }
    }
  }

  /// The most bytes for each row that building and writing the keys of these types can take.
  public static long mostBytesPerRow(List<DataType> types) {
    return types.stream()
        .mapToLong(
            type ->
                type.layout() == Layout.BYTES ? 8L * MOST_STRING_WORDS : type.layout().width() + 1L)
        .sum();
  }

  public static int mostWords(List<DataType> types) {
    return types.stream()
        .mapToInt(
            type ->
                1
                    + (type.layout() == Layout.BYTES
                        ? MOST_STRING_WORDS
                        : Math.ceilDiv(type.layout().width(), 8)))
        .sum();
  }

  /// Words in a key; none when all rows tie.
  public int words() {
    return words.size();
  }

  /// Writes one word of every row's key, on the workers.
  public void write(int word, MemorySegment target) {
    workers.forEachRange(
        rows,
        () -> {
          long[] packed = new long[Math.min(rows, Batch.CAPACITY)];
          long[] values = new long[packed.length];
          return (from, count) -> {
            Arrays.fill(packed, 0);
            words.get(word).forEach(part -> pack(part, from, count, values, packed));
            MemorySegment.copy(packed, 0, target, ValueLayout.JAVA_LONG, 8L * from, count);
          };
        });
  }

  private static void pack(Part part, int from, int count, long[] values, long[] packed) {
    part.digits().load(from, count, values);
    replaceNulls(part.nulls(), from, count, values, part.least());
    int bits = part.bits();
    // Complementing both sides of the subtraction turns `value - least` into `greatest - value`.
    long flip = part.descending() ? -1 : 0;
    long base = (part.descending() ? part.greatest() : part.least()) ^ flip;
    for (int i = 0; i < count; i++) {
      packed[i] = packed[i] << bits | (values[i] ^ flip) - base;
    }
  }

  private void add(Digits digits, @Nullable Vector nulls, boolean descending) {
    // Signed, because Math.min and Math.max are; the sign bit is flipped going in and coming out.
    AtomicLong least = new AtomicLong(Long.MAX_VALUE);
    AtomicLong greatest = new AtomicLong(Long.MIN_VALUE);
    workers.forEachRange(
        rows,
        () -> {
          long[] values = new long[Math.min(rows, Batch.CAPACITY)];
          return (from, count) -> {
            digits.load(from, count, values);
            replaceNulls(nulls, from, count, values, -1L);
            least.accumulateAndGet(leastSigned(values, count), Math::min);
            replaceNulls(nulls, from, count, values, 0L);
            greatest.accumulateAndGet(greatestSigned(values, count), Math::max);
          };
        });
    if (least.get() < greatest.get()) {
      Part part =
          new Part(
              digits,
              nulls,
              descending,
              least.get() ^ Long.MIN_VALUE,
              greatest.get() ^ Long.MIN_VALUE);
      if (part.bits() > freeBits) {
        words.add(new ArrayList<>());
        freeBits = 64;
      }
      words.getLast().add(part);
      freeBits -= part.bits();
    }
  }

  private static long leastSigned(long[] values, int count) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, values[i] ^ Long.MIN_VALUE);
    }
    return least;
  }

  private static long greatestSigned(long[] values, int count) {
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      greatest = Math.max(greatest, values[i] ^ Long.MIN_VALUE);
    }
    return greatest;
  }

  private static void replaceNulls(
      @Nullable Vector nulls, int from, int count, long[] values, long replacement) {
    if (nulls != null) {
      for (int i = 0; i < count; i++) {
        values[i] = nulls.isNull(from + i) ? replacement : values[i];
      }
    }
  }

  private static Digits nullFlags(Vector column) {
    return (from, count, values) -> {
      for (int i = 0; i < count; i++) {
        values[i] = column.isNull(from + i) ? 1 : 0;
      }
    };
  }

  private List<Digits> digits(Vector column) {
    Vector dictionary = column.dictionary();
    if (dictionary != null) {
      Buffer ranks = StringRanks.of(dictionary, workers, memory);
      Buffer codes = column.values();
      return List.of(
          (from, count, values) -> {
            for (int i = 0; i < count; i++) {
              values[i] = ranks.getInt(codes.getInt(from + i));
            }
          });
    }
    int levels =
        switch (column.layout()) {
          case BYTES -> Math.ceilDiv(column.longest(), Order.BYTES_PER_WORD);
          case INT128 -> 2;
          case BYTE, INT32, INT64, FLOAT32, FLOAT64 -> 1;
        };
    if (levels > MOST_STRING_WORDS) {
      Buffer ranks = StringRanks.of(column, workers, memory);
      return List.of(
          (from, count, values) -> {
            for (int i = 0; i < count; i++) {
              values[i] = ranks.getInt(from + i);
            }
          });
    }
    return IntStream.range(0, levels)
        .<Digits>mapToObj(
            level -> (from, count, values) -> Order.words(column, level, from, count, values))
        .toList();
  }
}
