package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import java.util.List;
import java.util.function.Predicate;

/// The leading rows of an exchange that fit in memory.
///
/// @param complete whether they are all of its rows
public record Collected(RowBuffer rows, boolean complete) {
  /// Taken even when memory is short, or a sort under pressure would write endless tiny runs.
  private static final int LEAST_CHUNKS = 2;

  /// Well under what 32-bit offsets and row numbers reach.
  private static final long LARGEST_COLUMN_BYTES = 3L << 29;

  private static final int MOST_ROWS = 1 << 29;

  /// Takes rows from `input` until it ends or the operator should spill.
  ///
  /// @param extraPerRow the bytes for each row that the operator will need besides the rows
  public static Collected from(
      Exchange input, List<DataType> types, long extraPerRow, QueryContext context) {
    return from(input, types, extraPerRow, _ -> true, context.memory(), context);
  }

  /// Also stops when `goOn` refuses the rows so far.
  ///
  /// @param home the scope that is to hold the rows
  public static Collected from(
      Exchange input,
      List<DataType> types,
      long extraPerRow,
      Predicate<RowBuffer> goOn,
      Memory home,
      QueryContext context) {
    RowBuffer rows = new RowBuffer(types, true, home);
    long expected = input.expectedRows();
    if (expected > 0
        && expected <= MOST_ROWS
        && !context.shouldSpillBefore(expected * (RowBuffer.fixedWidth(types) + extraPerRow))) {
      rows.reserve(expected);
    }
    int mostInChunk = 0;
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      rows.append(batch);
      // Growing step by step would copy the text about twice. A wrong guess must cost little.
      if (rows.size() == batch.size()
          && expected > rows.size()
          && expected <= MOST_ROWS
          && !context.shouldSpillBefore(
              4 * expected * (rows.byteSize() / rows.size() + extraPerRow))) {
        rows.reserveText(expected);
      }
      long largest = rows.largestColumnBytes();
      long extra = rows.size() * extraPerRow;
      // Stopping takes effect a chunk late, and blocks are up to a quarter larger than asked for.
      long needed = (extra + batch.size() * extraPerRow) * 5 / 4;
      context.memory().announce(needed);
      // All columns may grow at the next chunk, and each is held twice while it does.
      mostInChunk = Math.max(mostInChunk, batch.size());
      int next =
          expected < rows.size()
              ? mostInChunk
              : (int) Math.min(mostInChunk, expected - rows.size());
      boolean full =
          rows.byteSize() + extra > LEAST_CHUNKS * context.chunkBytes()
              && context.shouldSpillBefore(rows.growthFor(next) + Math.max(needed, largest));
      if (rows.size() != expected
          && (full
              || largest > LARGEST_COLUMN_BYTES
              || rows.size() > MOST_ROWS
              || !goOn.test(rows))) {
        return new Collected(rows, false);
      }
    }
    return new Collected(rows, true);
  }
}
