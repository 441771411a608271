package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.parser.Syntax;
import java.util.HashMap;
import java.util.Map;

/// The row of an enclosing query, as one sub-query reads it.
public final class OuterRow {
  private final Block block;
  private final boolean followsGrouping;
  private final Map<Expr, Variable> groupKeys = new HashMap<>();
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

  /// Stand-ins for the group keys that were read: the groups are not yet formed.
  public Map<Expr, Variable> groupKeys() {
    return Map.copyOf(groupKeys);
  }

  /// What the sub-query reads for one of the enclosing query's columns.
  public Expr read(Scope.Entry entry, Syntax.Name at) {
    read = true;
    GroupBy grouping = followsGrouping ? block.grouping : null;
    if (grouping == null) {
      block.ungroupedReference = followsGrouping ? at : block.ungroupedReference;
      return entry.value();
    }
    if (!grouping.keys().contains(entry.value())) {
      throw block.environment.invalid(at, GroupBy.ungrouped(entry.name()));
    }
    return groupKeys.computeIfAbsent(
        entry.value(), key -> block.environment.workspace().newVariable(entry.name(), key.type()));
  }
}
