package dev.isinglass.storage.array.table;

import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/// A contiguous ragged array: each instance owns a run of each sample dimension, and has as many
/// rows as its longest run. Samples that no instance owns come last, as one that has no values.
final class RaggedLayout implements RowLayout {
  /// Of instances times sample dimensions, whose offsets stay on the heap.
  static final long MOST_COUNTS = 1 << 24;

  /// Only an instance with more rows than this is cut.
  private static final long LARGEST_BLOCK = 1 << 20;

  private final Dimension instances;
  private final Map<Dimension, int[]> sampleStarts;
  private final int[] rowStarts;
  private final int[] blockStarts;

  /// @param counts for each sample dimension, the run of each instance
  RaggedLayout(Dimension instances, Map<Dimension, long[]> counts) {
    this.instances = instances;
    sampleStarts = new LinkedHashMap<>();
    counts.forEach((samples, runs) -> sampleStarts.put(samples, starts(samples, runs)));
    rowStarts = new int[(int) instances.length() + 2];
    IntStream.Builder cuts = IntStream.builder().add(0);
    long cut = 0;
    for (int instance = 0; instance <= instances.length(); instance++) {
      int longest = 0;
      for (int[] starts : sampleStarts.values()) {
        longest = Math.max(longest, starts[instance + 1] - starts[instance]);
      }
      int end = fitting((long) rowStarts[instance] + longest);
      rowStarts[instance + 1] = end;
      while (end - cut >= BLOCK_ROWS || (end > cut && instance == instances.length())) {
        cut = Math.min(end, cut + LARGEST_BLOCK);
        cuts.add((int) cut);
      }
    }
    blockStarts = cuts.build().toArray();
  }

  private static int[] starts(Dimension samples, long[] runs) {
    int[] starts = new int[runs.length + 2];
    starts[runs.length + 1] = fitting(samples.length());
    for (int instance = 0; instance < runs.length; instance++) {
      if (runs[instance] < 0 || runs[instance] > samples.length() - starts[instance]) {
        throw new MalformedFileException(
            "its counts of samples do not fit the %d of %s"
                .formatted(samples.length(), samples.name()));
      }
      starts[instance + 1] = starts[instance] + (int) runs[instance];
    }
    return starts;
  }

  private static int fitting(long rows) {
    if (rows > Integer.MAX_VALUE) {
      throw new MalformedFileException("its ragged arrays are over the limit of 2 billion rows");
    }
    return (int) rows;
  }

  @Override
  public List<Dimension> dimensions() {
    return sampleStarts.size() == 1
        ? List.of(instances, sampleStarts.keySet().iterator().next())
        : List.of(instances);
  }

  @Override
  public boolean covers(List<Dimension> dimensions) {
    return dimensions.isEmpty()
        || (dimensions.size() == 1
            && (dimensions.contains(instances) || sampleStarts.containsKey(dimensions.getFirst())));
  }

  @Override
  public int blocks() {
    return blockStarts.length - 1;
  }

  @Override
  public long rows(int block) {
    return (long) blockStarts[block + 1] - blockStarts[block];
  }

  private int instanceOf(long row) {
    int low = 0;
    for (int high = rowStarts.length - 1; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (rowStarts[middle] <= row) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public Slab slab(int block, RowRange rows, List<Dimension> dimensions) {
    if (dimensions.isEmpty()) {
      return Slab.whole(new long[0]);
    }
    long from = blockStarts[block] + rows.from();
    long to = blockStarts[block] + rows.to();
    int first = instanceOf(from);
    int last = instanceOf(to - 1);
    int[] starts = sampleStarts.get(dimensions.getFirst());
    return starts == null
        ? Slab.line(first, Math.min(last + 1, instances.length()))
        : Slab.line(
            Math.min(starts[first] + from - rowStarts[first], starts[first + 1]),
            Math.min(starts[last] + to - rowStarts[last], starts[last + 1]));
  }

  @Override
  public boolean locate(
      int block, long firstRow, int count, List<Dimension> dimensions, Slab slab, int[] cells) {
    if (dimensions.isEmpty()) {
      Arrays.fill(cells, 0, count, 0);
      return false;
    }
    int[] starts = sampleStarts.get(dimensions.getFirst());
    int origin = (int) slab.start(0);
    int first = (int) (blockStarts[block] + firstRow);
    boolean consecutive = starts != null;
    for (int done = 0, instance = instanceOf(first); done < count; instance++) {
      int end = Math.min(count, rowStarts[instance + 1] - first);
      if (starts == null) {
        Arrays.fill(cells, done, end, instance < instances.length() ? instance - origin : -1);
        done = end;
        continue;
      }
      for (; done < end; done++) {
        long sample = (long) starts[instance] + first + done - rowStarts[instance];
        consecutive &= sample < starts[instance + 1];
        cells[done] = sample < starts[instance + 1] ? (int) sample - origin : -1;
      }
    }
    return consecutive;
  }

  @Override
  public boolean mayLack(int block, List<Dimension> dimensions) {
    return dimensions.contains(instances)
        ? instanceOf(blockStarts[block + 1] - 1) == instances.length()
        : slab(block, new RowRange(0, rows(block)), dimensions).cells() < rows(block)
            && !dimensions.isEmpty();
  }

  @Override
  public IntUnaryOperator firstAlike(List<Dimension> dimensions) {
    return dimensions.isEmpty() ? _ -> 0 : block -> block;
  }

  @Override
  public long heapBytes() {
    return 4L * rowStarts.length * (sampleStarts.size() + 1) + 4L * blockStarts.length;
  }
}
