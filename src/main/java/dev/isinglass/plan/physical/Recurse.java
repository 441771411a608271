package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import java.util.List;

/// Gives the rows of `seed`, then those of `step` round after round, until a round adds none.
///
/// @param latest holds, for `step` to read, the rows that the round before added
/// @param step holds no [Scan], since a scan's counters and dynamic filters serve one run
/// @param distinct whether a row that was given before is dropped
/// @param wanted no round starts once there are this many rows; may be [Sort#ALL]
public record Recurse(Store latest, PlanNode seed, PlanNode step, boolean distinct, long wanted)
    implements PlanNode {
  @Override
  public Schema schema() {
    return seed.schema();
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(seed, step);
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return new Recurse(latest, inputs.get(0), inputs.get(1), distinct, wanted);
  }
}
