package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.WindowFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A window's partitioning, order and frame.
public record WindowSpec(
    List<Expr> partition,
    List<Ordered> order,
    WindowFrame.Unit unit,
    End start,
    End end,
    WindowFrame.Exclusion exclusion) {
  /// One end of a frame, as it is written.
  ///
  /// @param side -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING
  /// @param offset 0 or more; null for UNBOUNDED and CURRENT ROW
  public record End(int side, Expr.@Nullable Literal offset) {
    public boolean isUnbounded() {
      return side != 0 && offset == null;
    }
  }

  /// With the default frame: all rows up to the current one's last peer.
  public WindowSpec(List<Expr> partition, List<Ordered> order) {
    this(
        partition,
        order,
        WindowFrame.Unit.RANGE,
        new End(-1, null),
        new End(0, null),
        WindowFrame.Exclusion.NO_OTHERS);
  }

  /// The same window, by keys that a sort can take.
  public WindowSpec sortable() {
    return new WindowSpec(
        partition.stream().map(key -> new Ordered(key, false, false).sortable().value()).toList(),
        order.stream().map(Ordered::sortable).toList(),
        unit,
        start,
        end,
        exclusion);
  }
}
