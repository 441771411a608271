package dev.isinglass.sql;

import com.google.common.collect.ImmutableList;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.Rexes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/// Turns expressions of a [Block] into those of one Calcite node.
final class Translation {
  private final Block block;
  private final Function<Expr, @Nullable RexNode> known;
  private final Set<CorrelationId> variables = new HashSet<>();

  /// @param known gives what the node's input has computed already; null for anything else
  Translation(Block block, Function<Expr, @Nullable RexNode> known) {
    this.block = block;
    this.known = known;
  }

  /// Those that the sub-queries translated so far read the node's input through.
  Set<CorrelationId> variables() {
    return variables;
  }

  RexNode toRex(Expr expr) {
    List<RexNode> leaves = new ArrayList<>();
    return Rexes.toRex(cutAtLeaves(expr, leaves), leaves::get);
  }

  List<RexNode> toRex(List<Expr> exprs) {
    return exprs.stream().map(this::toRex).toList();
  }

  private Expr cutAtLeaves(Expr expr, List<RexNode> leaves) {
    if (expr instanceof Expr.Literal) {
      return expr;
    }
    RexNode leaf = known.apply(expr);
    if (leaf == null && expr instanceof Expr.Column column) {
      leaf = slot(column);
    }
    if (leaf != null) {
      leaves.add(leaf);
      return new Expr.Column(leaves.size() - 1, expr.type());
    }
    List<Expr> args = new ArrayList<>();
    for (Expr arg : expr.args()) {
      args.add(cutAtLeaves(arg, leaves));
    }
    return expr.withArgs(args);
  }

  private RexNode slot(Expr.Column column) {
    return switch (block.slot(column)) {
      case Slot.Outer outer -> outer.reference();
      case Slot.Subquery query -> subquery(query);
      case Slot.Once _ ->
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED,
              "A join condition cannot use one volatile value twice; compute it in a sub-query");
      case null -> {
        String name =
            block.scope.entries().stream()
                .filter(entry -> entry.value().equals(column))
                .map(Scope.Entry::name)
                .findFirst()
                .orElse(block.row.getFieldNames().get(column.index()));
        throw new IsinglassException(ErrorCode.VALIDATION, Grouping.ungrouped(name));
      }
      case Slot.Measure _, Slot.Analytic _, Slot.Element _ ->
          throw new IsinglassException(
              ErrorCode.VALIDATION,
              "An alias here stands for a window function or unnest, which is computed later");
    };
  }

  private RexNode subquery(Slot.Subquery query) {
    if (query.variable() != null) {
      variables.add(query.variable());
    }
    return switch (query.kind()) {
      case EXISTS -> RexSubQuery.exists(query.rel());
      case SOME ->
          RexSubQuery.some(
              query.rel(),
              ImmutableList.copyOf(toRex(query.operands())),
              SqlStdOperatorTable.some(query.comparison()));
      default -> RexSubQuery.scalar(query.rel());
    };
  }
}
