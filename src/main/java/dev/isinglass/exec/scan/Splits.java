package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.index.IndexSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The splits of a scan: one for each row group, but several for large ones if workers would stand
/// idle. Each is made when it is asked for.
final class Splits {
  /// Smaller parts would spend too much of their time on dictionaries and on finding their pages.
  private static final long SMALLEST_PART = 32L * Batch.CAPACITY;

  private final ScanPlan plan;

  /// Null if there are row groups enough for the workers.
  private final @Nullable List<Part> parts;

  /// The splits that are visited before the others: in that order, and by number.
  private final int[] early;

  private final int[] earlyByNumber;

  private record Part(int rowGroup, RowRange rows) {}

  /// Cuts up a plan.
  ///
  /// @param leaders the row groups to visit first, in that order
  Splits(ScanPlan plan, int workers, List<Integer> leaders) {
    this.plan = plan;
    this.parts = plan.size() < workers ? cut(plan, workers) : null;
    this.early = leaders.stream().flatMapToInt(this::splitsOf).toArray();
    this.earlyByNumber = IntStream.of(early).sorted().toArray();
  }

  private static List<Part> cut(ScanPlan plan, int workers) {
    List<Part> parts = new ArrayList<>();
    for (int rowGroup = 0; rowGroup < plan.size(); rowGroup++) {
      long rows = plan.survivor(rowGroup).rowGroup().rows();
      int wanted = Math.ceilDiv(workers, plan.size());
      long part = Math.ceilDiv(rows, Math.clamp(rows / SMALLEST_PART, 1, wanted));
      for (long from = 0; from < rows; from += part) {
        parts.add(new Part(rowGroup, new RowRange(from, Math.min(rows, from + part))));
      }
    }
    return parts;
  }

  private IntStream splitsOf(int rowGroup) {
    List<Part> cut = parts;
    return cut == null
        ? IntStream.of(rowGroup)
        : IntStream.range(0, cut.size()).filter(split -> cut.get(split).rowGroup() == rowGroup);
  }

  int size() {
    return parts == null ? plan.size() : parts.size();
  }

  /// For the calling thread alone.
  Split get(int number) {
    Part part = parts == null ? null : parts.get(number);
    int rowGroup = part == null ? number : part.rowGroup();
    ScanPlan.Survivor survivor = plan.survivor(rowGroup);
    return new Split(
        rowGroup,
        survivor,
        part == null ? new RowRange(0, survivor.rowGroup().rows()) : part.rows());
  }

  /// The leaders' splits, and then the others by number.
  int toVisit(int turn) {
    if (turn < early.length) {
      return early[turn];
    }
    int others = turn - early.length;
    int lastEarly = IndexSnapshot.lastWhere(early.length, at -> earlyByNumber[at] - at <= others);
    return others + lastEarly + 1;
  }
}
