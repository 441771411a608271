package dev.isinglass.storage;

import dev.isinglass.column.Schema;
import dev.isinglass.sdk.Interval;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Some row groups of a table as plain values, for another engine to scan.
///
/// @param schema the columns of the scan, in the table's types
public record TableShare(String name, Schema schema, List<Block> blocks) {
  /// One row group.
  ///
  /// @param file as [ScanPlan.Survivor#file]
  /// @param bounds by column of the share, for those that pruning may ask about
  public record Block(ScanTask task, int file, Map<Integer, Extent> bounds) {}

  /// An [Interval], written down.
  public record Extent(
      boolean hasValues,
      @Nullable Object low,
      @Nullable Object high,
      boolean mayBeNull,
      boolean mayBeNaN) {
    static Extent of(Interval values) {
      boolean any = values.hasValues();
      return new Extent(
          any,
          any ? values.low() : null,
          any ? values.high() : null,
          values.mayBeNull(),
          values.mayBeNaN());
    }
  }

  /// The row groups of a plan from `from` to before `to`.
  ///
  /// @param columns those that `plan` was made for
  /// @param bounded the positions in `columns` whose bounds go along
  public static TableShare of(
      Table table, List<Integer> columns, BitSet bounded, ScanPlan plan, int from, int to) {
    List<Block> blocks = new ArrayList<>();
    for (int number = from; number < to; number++) {
      ScanPlan.Survivor survivor = plan.survivor(number);
      Map<Integer, Extent> bounds = new HashMap<>();
      bounded.stream()
          .forEach(at -> bounds.put(at, Extent.of(survivor.rowGroup().interval(columns.get(at)))));
      blocks.add(new Block(plan.task(number), survivor.file(), bounds));
    }
    return new TableShare(table.name(), table.schema().select(columns), blocks);
  }
}
