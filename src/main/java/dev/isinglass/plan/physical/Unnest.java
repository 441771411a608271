package dev.isinglass.plan.physical;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import java.util.List;

/// Repeats each row once for each element of its list or map columns, which advance side by side;
/// the shorter ones are padded with NULL.
///
/// @param outer keep a row without elements, once, with NULLs
/// @param produced the appended columns: one for each list and two for each map, then, if
///     `ordinality` is set, the BIGINT position from 1
public record Unnest(
    PlanNode input, List<Integer> columns, boolean ordinality, boolean outer, List<Field> produced)
    implements UnaryNode {
  @Override
  public Schema schema() {
    return input.schema().concat(produced);
  }

  @Override
  public PlanNode withInput(PlanNode input) {
    return new Unnest(input, columns, ordinality, outer, produced);
  }
}
