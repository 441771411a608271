package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// Gives the keys, then the calls, for each group, in no order. Without keys there is always
/// exactly one row. The operator runs its own partial and final steps.
public record Aggregate(PlanNode input, List<Integer> keys, List<AggregateCall> calls)
    implements UnaryNode {
  public Aggregate {
    keys = List.copyOf(keys);
    calls = List.copyOf(calls);
  }

  @Override
  public Schema schema() {
    return input.schema().select(keys).concat(calls.stream().map(AggregateCall::result).toList());
  }

  @Override
  public PlanNode withInput(PlanNode input) {
    return new Aggregate(input, keys, calls);
  }
}
