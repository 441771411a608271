package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// Appends one column for each call. Rows keep their order. Unless [#isHashed], the input arrives
/// sorted by `partition`, then by `order`.
public record Window(
    PlanNode input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls)
    implements UnaryNode {
  /// Whether the calls are all aggregates over whole partitions, which no sort has brought
  /// together.
  public boolean isHashed() {
    return order.isEmpty()
        && calls.stream()
            .allMatch(
                call ->
                    call instanceof WindowCall.Aggregated aggregated
                        && aggregated.frame().isPartition(false))
        && (partition.isEmpty() || !Ordering.suits(Ordering.of(input), partition, order));
  }

  @Override
  public Schema schema() {
    return input.schema().concat(calls.stream().map(WindowCall::result).toList());
  }

  @Override
  public PlanNode withInput(PlanNode input) {
    return new Window(input, partition, order, calls);
  }
}
