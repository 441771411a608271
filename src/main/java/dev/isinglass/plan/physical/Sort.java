package dev.isinglass.plan.physical;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A stable sort; with a fetch, a top-k. An OFFSET is a [Limit] above it.
///
/// @param fetch the number of leading rows wanted, or [#ALL]
/// @param cutoff where a top-k tells the scans below how good a row has to be
public record Sort(
    PlanNode input, List<SortKey> keys, long fetch, DynamicFilter.@Nullable Cutoff cutoff)
    implements UnaryNode {
  public static final long ALL = Long.MAX_VALUE;

  public Sort {
    keys = List.copyOf(keys);
  }

  public Sort(PlanNode input, List<SortKey> keys, long fetch) {
    this(input, keys, fetch, null);
  }

  @Override
  public PlanNode withInput(PlanNode input) {
    return new Sort(input, keys, fetch, cutoff);
  }
}
