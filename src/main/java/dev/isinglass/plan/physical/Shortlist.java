package dev.isinglass.plan.physical;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps, in their order, the rows that rank among the first `count` of their partition. It may
/// keep any others too, so it only spares work to the sort, window and filter above it.
///
/// @param key the first of the window's order, or null if rows rank by their place in the input
/// @param dense whether rows that tie share one of the `count` places
public record Shortlist(
    PlanNode input, List<Integer> partition, @Nullable SortKey key, int count, boolean dense)
    implements UnaryNode {
  @Override
  public PlanNode withInput(PlanNode input) {
    return new Shortlist(input, partition, key, count, dense);
  }
}
