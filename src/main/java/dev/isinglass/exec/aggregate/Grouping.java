package dev.isinglass.exec.aggregate;

import dev.isinglass.column.DataType;
import dev.isinglass.plan.physical.Aggregate;
import java.util.List;

/// What an [Aggregation] computes.
///
/// @param resultTypes those of the keys, then of the calls
/// @param intakes among which each call appears once
record Grouping(int keys, List<DataType> resultTypes, List<Intake> intakes) {
  static Grouping of(Aggregate node, List<Intake> intakes) {
    return new Grouping(node.keys().size(), node.schema().types(), intakes);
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
