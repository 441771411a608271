package dev.isinglass.plan.logical.filter;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.References;
import dev.isinglass.expr.logic.Simplification;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalValues;
import dev.isinglass.sql.algebra.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Writes the values of a join's constant one-row inputs, such as `WITH box AS (SELECT 2 AS west)`,
/// into its conditions, where hooks and scans can use them.
final class ConstantSides {
  private ConstantSides() {}

  /// @param sides inputs of an inner join
  static List<Expr> inline(List<Expr> conditions, List<LogicalNode> sides, Workspace workspace) {
    Map<Variable, Expr> values = new HashMap<>();
    sides.forEach(side -> collect(side, values, workspace));
    if (values.isEmpty()) {
      return conditions;
    }
    Expr inlined = References.substitute(Exprs.and(conditions), values);
    return Exprs.conjuncts(Simplification.condition(workspace.folder().fold(inlined)));
  }

  /// False unless the node is one row that reads no table.
  private static boolean collect(
      LogicalNode node, Map<Variable, Expr> values, Workspace workspace) {
    return switch (node) {
      case LogicalValues constant when constant.rows().size() == 1 -> {
        for (int i = 0; i < constant.outputs().size(); i++) {
          values.put(constant.outputs().get(i), constant.rows().getFirst().get(i));
        }
        yield true;
      }

      case LogicalProject project -> {
        if (!collect(project.input(), values, workspace)) {
          yield false;
        }
        for (Assignment assignment : project.assignments()) {
          if (workspace.folder().fold(References.substitute(assignment.value(), values))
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
