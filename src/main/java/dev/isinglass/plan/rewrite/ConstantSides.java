package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Writes the values of a join's constant one-row inputs, such as `WITH box AS (SELECT 2 AS west)`,
/// into its conditions, where hooks and scans can use them.
final class ConstantSides {
  private ConstantSides() {}

  /// @param sides inputs of an inner join
  static List<Expr> inline(List<Expr> conditions, List<Relation> sides, Workspace workspace) {
    Map<Column, Expr> values = new HashMap<>();
    sides.forEach(side -> collect(side, values, workspace));
    if (values.isEmpty()) {
      return conditions;
    }
    Expr inlined = Relations.substitute(Exprs.and(conditions), values);
    return Exprs.conjuncts(Simplification.condition(workspace.folder().fold(inlined)));
  }

  /// False unless the node is one row that reads no table.
  private static boolean collect(Relation node, Map<Column, Expr> values, Workspace workspace) {
    return switch (node) {
      case Rows(var outputs, var rows) when rows.size() == 1 -> {
        for (int i = 0; i < outputs.size(); i++) {
          values.put(outputs.get(i), rows.getFirst().get(i));
        }
        yield true;
      }
      case Keep keep -> collect(keep.input(), values, workspace);
      case Compute compute -> {
        if (!collect(compute.input(), values, workspace)) {
          yield false;
        }
        for (Assignment assignment : compute.assignments()) {
          if (workspace.folder().fold(Relations.substitute(assignment.value(), values))
              instanceof Expr.Literal literal) {
            values.put(assignment.column(), literal);
          }
        }
        yield true;
      }
      default -> false;
    };
  }
}
