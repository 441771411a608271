package dev.isinglass.exec.aggregate;

import dev.isinglass.column.DataType;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.RowCount;
import java.util.List;

/// What an [Aggregation] computes.
///
/// @param resultTypes those of the keys, then of the calls
/// @param intakes among which each call appears once
/// @param input how many rows are expected
record Grouping(int keys, List<DataType> resultTypes, List<Intake> intakes, RowCount input) {
  static Grouping of(Aggregate node, List<Intake> intakes) {
    RowCount input = node.keys().isEmpty() ? RowCount.UNKNOWN : RowCount.of(node.input());
    return new Grouping(node.keys().size(), node.schema().types(), intakes, input);
  }

  List<DataType> keyTypes() {
    return resultTypes.subList(0, keys);
  }

  /// Whether workers can each group their own rows, and put the states together afterwards.
  boolean isPartial() {
    return intakes.stream()
        .allMatch(
            intake ->
                intake.calls().values().stream()
                    .allMatch(call -> Accumulation.isPartial(call, intake.types())));
  }
}
