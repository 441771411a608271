package dev.isinglass.sql;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.algebra.RelBuilders;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// The row of an enclosing query, as one sub-query reads it.
final class OuterRow {
  private final Block block;
  private final boolean followsGrouping;
  private final ImmutableBitSet.Builder read = ImmutableBitSet.builder();
  private @Nullable RexCorrelVariable variable;

  OuterRow(Block block) {
    this.block = block;
    this.followsGrouping = block.clause().followsGrouping;
  }

  Block block() {
    return block;
  }

  /// Null if nothing was read.
  @Nullable CorrelationId variable() {
    return variable == null ? null : variable.id;
  }

  ImmutableBitSet columnsRead() {
    return read.buildAndReset();
  }

  /// One of the enclosing query's columns as an expression of `inner`.
  Expr read(Block inner, Scope.Entry entry, SqlNode at) {
    Grouping grouping = followsGrouping ? block.grouping : null;
    if (grouping != null) {
      int key = grouping.keys().indexOf(entry.value());
      if (key < 0) {
        throw block.environment.invalid(at, Grouping.ungrouped(entry.name()));
      }
      return inner.column(new Slot.Outer(field(key)), entry.value().type());
    }
    if (followsGrouping) {
      block.ungroupedReference = at;
    }
    return Exprs.rewrite(
        entry.value(),
        part ->
            part instanceof Expr.Column(int index, DataType type)
                ? inner.column(new Slot.Outer(field(index)), type)
                : part);
  }

  RexNode field(int index) {
    if (variable == null) {
      CorrelationId id = block.environment.analysis().cluster().createCorrel();
      Grouping grouping = followsGrouping ? block.grouping : null;
      RelDataType row = grouping == null ? block.row : grouping.keyRow();
      variable = (RexCorrelVariable) RelBuilders.REX.makeCorrel(row, id);
    }
    read.set(index);
    return RelBuilders.REX.makeFieldAccess(variable, index);
  }
}
