package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.hash.KeyTable;
import dev.isinglass.report.OffloadDecision;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Estimates how many groups an input has from a sample of its keys.
///
/// Keys that the sample holds once or twice say how many it missed (the bias-corrected Chao1
/// estimator); of those, the estimate counts the share that the remaining rows would reveal.
final class GroupProbe {
  static final int SAMPLE_ROWS = 1 << 15;
  private static final int SKEWED_FROM = 4;

  private GroupProbe() {}

  /// @param alike how many groups of one size are as costly to keep apart, which is what the
  ///     measurements have. Where a few keys have most of the rows, the engine finds those in its
  ///     cache.
  record Estimate(OffloadDecision.Groups groups, long alike) {}

  /// @param seen the rows to sample: all of the input, or its beginning
  /// @param rows how many the whole input has
  static Estimate estimate(Batch seen, List<Integer> keys, long rows, Memory parent) {
    int[] sample = sample(seen.size());
    int[] counts = new int[sample.length];
    int distinct;
    try (Memory memory = parent.child()) {
      KeyTable table =
          new KeyTable(keys.stream().map(key -> seen.column(key).type()).toList(), memory);
      SelectedBatch picked = new SelectedBatch(memory);
      int[] ids = new int[Batch.CAPACITY];
      for (int from = 0; from < sample.length; from += Batch.CAPACITY) {
        int count = Math.min(Batch.CAPACITY, sample.length - from);
        picked.select(seen, Arrays.copyOfRange(sample, from, from + count), count);
        table.insert(keys.stream().map(picked::column).toArray(Vector[]::new), count, ids);
        for (int i = 0; i < count; i++) {
          counts[ids[i]]++;
        }
      }
      distinct = table.size();
    }
    long once = Arrays.stream(counts).filter(count -> count == 1).count();
    long twice = Arrays.stream(counts).filter(count -> count == 2).count();
    OffloadDecision.Groups groups =
        extrapolate(distinct, (double) once, (double) twice, sample.length, rows);
    // Two rows share a key once in as many pairs as there are groups, if those are of one size.
    double sharing = Arrays.stream(counts).mapToDouble(count -> count * (count - 1.0)).sum();
    double even = (double) sample.length * (sample.length - 1) / sharing;
    return new Estimate(
        groups,
        even < (double) groups.estimate() / SKEWED_FROM ? Math.round(even) : groups.estimate());
  }

  private static OffloadDecision.Groups extrapolate(
      long distinct, double once, double twice, long sampled, long rows) {
    if (sampled == rows || once < 2) {
      return new OffloadDecision.Groups(
          distinct, distinct, sampled == rows ? distinct : distinct + rows / sampled, sampled);
    }
    double missed = once * (once - 1) / (2 * (twice + 1));
    double spread = Math.exp(1.96 * Math.sqrt(Math.log1p(1 / missed + 4 / once + 1 / (twice + 1))));
    // Skew hides rare keys from Chao1. At worst each key seen once stands for as many as rows do.
    long high = distinct + Math.round(once * (rows - sampled) / sampled);
    long estimate = distinct + revealed(missed, once, sampled, rows);
    return new OffloadDecision.Groups(
        Math.min(estimate, high),
        distinct + revealed(missed / spread, once, sampled, rows),
        high,
        sampled);
  }

  private static long revealed(double missed, double once, long sampled, long rows) {
    return Math.round(missed * -Math.expm1(-once * (rows - sampled) / (sampled * missed + once)));
  }

  /// Distinct rows, chosen at random but the same each time; all of them if they are few.
  private static int[] sample(int rows) {
    if (rows <= 2 * SAMPLE_ROWS) {
      return IntStream.range(0, rows).toArray();
    }
    BitSet chosen = new BitSet(rows);
    new SplittableRandom(rows).ints(SAMPLE_ROWS, 0, rows).forEach(chosen::set);
    return chosen.stream().toArray();
  }
}
