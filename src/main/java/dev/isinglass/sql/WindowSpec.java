package dev.isinglass.sql;

import dev.isinglass.expr.Expr;
import java.util.List;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;

/// A window's partitioning, order and frame.
record WindowSpec(
    List<Expr> partition,
    List<Ordered> order,
    boolean rows,
    RexWindowBound start,
    RexWindowBound end,
    RexWindowExclusion exclusion) {
  /// With the default frame: all rows up to the current one's last peer.
  WindowSpec(List<Expr> partition, List<Ordered> order) {
    this(
        partition,
        order,
        false,
        RexWindowBounds.UNBOUNDED_PRECEDING,
        RexWindowBounds.CURRENT_ROW,
        RexWindowExclusion.EXCLUDE_NO_OTHER);
  }

  /// The same window, by keys that a sort can take.
  WindowSpec sortable() {
    return new WindowSpec(
        partition.stream().map(key -> new Ordered(key, false, false).sortable().value()).toList(),
        order.stream().map(Ordered::sortable).toList(),
        rows,
        start,
        end,
        exclusion);
  }
}
