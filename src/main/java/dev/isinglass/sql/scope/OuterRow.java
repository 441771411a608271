package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.parser.Syntax;
import java.util.HashMap;
import java.util.Map;

/// The row of an enclosing query, as one sub-query reads it.
public final class OuterRow {
  private final Block block;
  private final boolean followsGrouping;
  private final Map<Integer, Variable> groupKeys = new HashMap<>();
  private boolean read;

  public OuterRow(Block block) {
    this.block = block;
    this.followsGrouping = block.clause().followsGrouping;
  }

  public Block block() {
    return block;
  }

  public boolean wasRead() {
    return read;
  }

  /// Stand-ins for the group keys that were read, by position: the groups are not yet formed.
  public Map<Integer, Variable> groupKeys() {
    return Map.copyOf(groupKeys);
  }

  /// One of the enclosing query's columns as an expression of `inner`.
  public Expr read(Block inner, Scope.Entry entry, Syntax.Name at) {
    read = true;
    GroupBy grouping = followsGrouping ? block.grouping : null;
    if (grouping != null) {
      int key = grouping.keys().indexOf(entry.value());
      if (key < 0) {
        throw block.environment.invalid(at, GroupBy.ungrouped(entry.name()));
      }
      Variable standIn =
          groupKeys.computeIfAbsent(
              key,
              _ -> block.environment.workspace().newVariable(entry.name(), entry.value().type()));
      return inner.column(new Slot.Outer(standIn), standIn.type());
    }
    if (followsGrouping) {
      block.ungroupedReference = at;
    }
    return Exprs.replaceColumns(
        entry.value(),
        column -> inner.column(new Slot.Outer(block.row.get(column.index())), column.type()));
  }
}
