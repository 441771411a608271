package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import dev.isinglass.storage.Table;
import java.util.List;

/// Reads columns of a table. Both predicates refer to the scan's own output columns.
///
/// @param columns positions in the table's schema
/// @param pruneBy rows for which this is not true may be skipped; TRUE to read everything
/// @param filter applied to every row that is read; TRUE for none
/// @param dynamicFilters further limits on the rows needed, which become known while the query runs
public record Scan(
    Table table,
    List<Integer> columns,
    Expr pruneBy,
    Expr filter,
    List<DynamicFilter.Use> dynamicFilters)
    implements LeafNode {
  public Scan {
    columns = List.copyOf(columns);
    dynamicFilters = List.copyOf(dynamicFilters);
  }

  @Override
  public Schema schema() {
    return table.schema().select(columns);
  }
}
