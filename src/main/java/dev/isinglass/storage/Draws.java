package dev.isinglass.storage;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;

/// A number from 0 up to 1 for each row of a table, for a sample to choose by. It depends only on
/// the seed and on the row's place in its file, so not on which other rows are read, or where.
///
/// @param byRuns whether the rows of each [#RUN] of a row group share a number
public record Draws(long seed, boolean byRuns) {
  public static final Field COLUMN = new Field("_draw", DataType.DOUBLE);
  public static final int RUN = 2048;

  /// The numbers of one row group.
  public record InBlock(long salt, boolean byRuns) {
    public double at(long row) {
      return (mix(salt, byRuns ? row / RUN : row) >>> 11) * 0x1.0p-53;
    }
  }

  public InBlock in(String path, int block) {
    long salt = mix(seed, block);
    for (int i = 0; i < path.length(); i++) {
      salt = mix(salt, path.charAt(i));
    }
    return new InBlock(salt, byRuns);
  }

  /// The output of SplitMix64 so many steps after a state.
  private static long mix(long state, long steps) {
    long bits = state + (steps + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
