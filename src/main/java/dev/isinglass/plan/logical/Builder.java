package dev.isinglass.plan.logical;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation.Analytic;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.WindowCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A relation that grows a node at a time, for the rewrites that need new columns.
public final class Builder {
  private final Workspace workspace;
  private final Map<Expr, Column> computed = new HashMap<>();
  private final List<Assignment> pending = new ArrayList<>();
  private final BitSet pendingColumns = new BitSet();
  private @Nullable BitSet outputs;
  private Relation relation;

  public Builder(Relation start, Workspace workspace) {
    this.relation = start;
    this.workspace = workspace;
  }

  public Relation build() {
    relation = Relations.compute(relation, pending);
    pending.clear();
    pendingColumns.clear();
    outputs = null;
    return relation;
  }

  /// Puts a node on top. It must keep all the columns that this builder has handed out.
  public void add(UnaryOperator<Relation> node) {
    relation = node.apply(build());
  }

  /// A column that holds the value: the value itself, if it is one of the relation's columns.
  public Column column(Expr value, String name) {
    // An outer query's column is copied, since an outer join above must be able to make it NULL.
    if (value instanceof Column column && gives(column)) {
      return column;
    }
    Column known = Exprs.isVolatile(value) ? null : computed.get(value);
    if (known != null) {
      return known;
    }
    if (Relations.touches(value, pendingColumns)) {
      build();
    }
    Column column = workspace.newColumn(name, value.type());
    pending.add(new Assignment(column, value));
    pendingColumns.set(column.index());
    computed.put(value, column);
    return column;
  }

  /// Numbers the rows of each partition from 1.
  public Column rowNumber(List<Column> partition, List<SortKey> order) {
    Column number = workspace.newColumn("row_number", DataType.BIGINT);
    WindowCall.Bound unbounded = new WindowCall.Bound.Unbounded();
    WindowCall.Frame frame =
        new WindowCall.Frame(
            WindowCall.Unit.ROWS,
            unbounded,
            new WindowCall.Bound.Offset(0),
            WindowCall.Exclusion.NO_OTHERS);
    WindowCall call =
        new WindowCall.Positional(
            WindowCall.Function.ROW_NUMBER, List.of(), false, frame, workspace.field(number));
    add(
        input ->
            new Over(
                input, Relations.indexes(partition), order, List.of(new Analytic(number, call))));
    return number;
  }

  private boolean gives(Column column) {
    if (outputs == null) {
      outputs = Relations.gives(relation);
    }
    return outputs.get(column.index()) || pendingColumns.get(column.index());
  }
}
