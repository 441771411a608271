package dev.isinglass.view.cluster;

import java.util.Arrays;

/// Positions along a Hilbert curve, on which each step leads to a neighbouring cell. So any run of
/// positions fills a compact box, which a Z-order's jumps would stretch.
///
/// This is Skilling's method, with each step taken for a batch of points and without branches.
final class HilbertCurve {
  private final int dimensions;
  private final int bits;

  /// Each coordinate, with its bits moved `dimensions` apart.
  private final long[] spread;

  /// @param bits of each coordinate; at most 63 in all
  HilbertCurve(int dimensions, int bits) {
    this.dimensions = dimensions;
    this.bits = bits;
    this.spread = new long[1 << bits];
    for (int value = 1; value < spread.length; value++) {
      spread[value] = spread[value >> 1] << dimensions | (value & 1);
    }
  }

  /// Writes the positions of `count` points.
  ///
  /// @param coordinates by dimension and then by point; they are overwritten
  void positions(int[][] coordinates, int count, long[] positions) {
    for (int bit = bits - 1; bit > 0; bit--) {
      reflect(coordinates[0], bit, count);
      for (int dimension = 1; dimension < dimensions; dimension++) {
        reflectOrSwap(coordinates[0], coordinates[dimension], bit, count);
      }
    }
    Arrays.fill(positions, 0, count, 0);
    for (int[] values : coordinates) {
      for (int i = 0; i < count; i++) {
        positions[i] = positions[i] << 1 | spread[values[i]];
      }
    }
    // The interleaved bits are the position's Gray code.
    for (int shift = 1; shift < dimensions * bits; shift *= 2) {
      for (int i = 0; i < count; i++) {
        positions[i] ^= positions[i] >>> shift;
      }
    }
  }

  private static void reflect(int[] first, int bit, int count) {
    int lower = (1 << bit) - 1;
    for (int i = 0; i < count; i++) {
      first[i] ^= -(first[i] >> bit & 1) & lower;
    }
  }

  private static void reflectOrSwap(int[] first, int[] other, int bit, int count) {
    int lower = (1 << bit) - 1;
    for (int i = 0; i < count; i++) {
      int set = -(other[i] >> bit & 1);
      int swapped = (first[i] ^ other[i]) & lower & ~set;
      first[i] ^= (lower & set) | swapped;
      other[i] ^= swapped;
    }
  }
}
