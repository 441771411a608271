package dev.isinglass.view.cluster;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Computes each row's position along the curve, as a column after its others.
final class CurveKeys {
  /// Finer ranks than these would say more than the sample knows.
  private static final int MOST_BITS = 12;

  private final List<Integer> columns;
  private final int bits;
  private final HilbertCurve curve;
  private final List<Ranks> ranks = new ArrayList<>();

  /// For each column, how much of its axis the rows take.
  private final float[] extents;

  /// @param sample of the `columns`, and not empty
  /// @param rows how many it was taken from
  /// @param others the rows that these will lie beside
  CurveKeys(
      List<Integer> columns, Batch sample, long rows, Clustering.Neighbours others, Memory memory) {
    this.columns = columns;
    this.bits = Math.min(MOST_BITS, (Long.SIZE - 1) / columns.size());
    this.curve = new HilbertCurve(columns.size(), bits);
    this.extents = new float[columns.size()];
    // A week's new rows span the globe, but a hundredth of the time. With a whole axis for that
    // week, each page would hold some hours of a wide region, and a search would read many.
    for (int column : columns) {
      Ranks own = new Ranks(sample.column(ranks.size()), 1 << bits, memory);
      double beside =
          own.shareOf(others.sample().stream().map(run -> run.interval(column)).toList());
      extents[ranks.size()] = (float) ((rows + beside * others.rows()) / (rows + others.rows()));
      ranks.add(own);
    }
  }

  /// One worker's mapping.
  UnaryOperator<Batch> appender(int width, Memory memory) {
    int[][] coordinates = new int[columns.size()][Batch.CAPACITY];
    long[] words = new long[Batch.CAPACITY];
    Vector keys = new Vector(DataType.BIGINT, memory);
    return batch -> {
      int count = batch.size();
      for (int axis = 0; axis < coordinates.length; axis++) {
        ranks.get(axis).of(batch.column(columns.get(axis)), words, coordinates[axis]);
        if (extents[axis] < 1) {
          shrink(coordinates[axis], count, extents[axis]);
        }
      }
      curve.positions(coordinates, count, words);
      keys.reset(count);
      MemorySegment.copy(words, 0, keys.values().segment(), ValueLayout.JAVA_LONG, 0, count);
      return Batch.appending(batch, width, () -> keys);
    };
  }

  private static void shrink(int[] coordinates, int count, float extent) {
    for (int i = 0; i < count; i++) {
      coordinates[i] = (int) (coordinates[i] * extent);
    }
  }
}
