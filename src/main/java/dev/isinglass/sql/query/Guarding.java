package dev.isinglass.sql.query;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.Duplicate;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.JoinRegion;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Stores;
import dev.isinglass.sql.algebra.Trimming;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/// Keeps a sub-query that can fail from running for the rows that do not ask for it, as in
/// `CASE WHEN d <> 0 THEN (SELECT sum(v / d) FROM b) END`.
record Guarding(Variable needed) {

  /// The sub-query as it is for the outer rows that meet `guard`; for the others it gives anything.
  static LogicalNode apply(LogicalNode subQuery, Expr guard, PlanBuilder outerRows, Stores stores) {
    if (guard.equals(Expr.TRUE) || !Properties.canFail(subQuery)) {
      return subQuery;
    }
    Variable needed = outerRows.column(guard, "needed");
    if (!Properties.freeColumns(subQuery).isEmpty() || !Properties.standsAlone(outerRows.build())) {
      return new Guarding(needed).harmless(subQuery);
    }
    // It is the same for all rows, so it runs if any one of them needs it.
    BitSet read = References.reads(needed);
    if (!Repeatability.holds(outerRows.build(), read)
        || Trimming.trim(outerRows.build(), read).contains(Guarding::mayBeSubQuery)) {
      outerRows.add(stores::share);
    }
    Duplicate copy = new Duplicate(Trimming.essence(outerRows.build(), read));
    LogicalNode first =
        new LogicalSort(
            LogicalFilter.of(copy.relation(), List.of(copy.of(needed))), List.of(), 0, 1);
    return new LogicalJoin(JoinKind.SEMI, subQuery, first, List.of());
  }

  /// The node, such that it raises no error unless it is needed.
  private LogicalNode harmless(LogicalNode node) {
    if (!Properties.canFail(node)) {
      return node;
    }
    if (node instanceof LogicalProject && Properties.hasExactlyOneRow(node)) {
      return node.mapInputs(this::harmless)
          .mapExprs(UnaryOperator.identity(), value -> Predicates.guarded(needed, value));
    }
    return isTotal(node) ? node.mapInputs(this::empty) : empty(node);
  }

  /// As [#harmless], and without rows unless it is needed.
  private LogicalNode empty(LogicalNode node) {
    if (!Properties.canFail(node) || node.inputs().isEmpty() || isTotal(node)) {
      return LogicalFilter.of(isTotal(node) ? harmless(node) : node, List.of(needed));
    }
    return node instanceof LogicalJoin join && join.kind() != JoinKind.FULL
        ? join.with(empty(join.left()), harmless(join.right()), join.conditions())
        : node.mapInputs(this::empty);
  }

  /// If each guard copied the sub-queries that it reads, each further one would double the plan.
  private static boolean mayBeSubQuery(LogicalNode node) {
    return node instanceof LogicalAggregate
        || (node instanceof LogicalJoin && !JoinRegion.isInnerJoin(node));
  }

  private static boolean isTotal(LogicalNode node) {
    return node instanceof LogicalAggregate aggregate && aggregate.keys().isEmpty();
  }
}
