package dev.isinglass.plan.subquery;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.JoinRegion;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.rewrite.Trimming;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/// Keeps a sub-query that can fail from running for the rows that do not ask for it, as in
/// `CASE WHEN d <> 0 THEN (SELECT sum(v / d) FROM b) END`.
public final class Guarding {
  private final Column needed;

  private Guarding(Column needed) {
    this.needed = needed;
  }

  /// The sub-query as it is for the outer rows that meet `guard`; for the others it gives anything.
  public static Relation apply(
      Relation subQuery, Expr guard, Builder outerRows, Stores stores, Workspace workspace) {
    if (guard.equals(Expr.TRUE) || !Properties.canFail(subQuery)) {
      return subQuery;
    }
    Column needed = outerRows.column(guard, "needed");
    if (!Properties.freeColumns(subQuery).isEmpty() || !Properties.standsAlone(outerRows.build())) {
      return new Guarding(needed).harmless(subQuery);
    }
    // It is the same for all rows, so it runs if any one of them needs it.
    BitSet read = Exprs.columns(needed);
    if (!Repeatability.holds(outerRows.build(), read)
        || Relations.contains(Trimming.trim(outerRows.build(), read), Guarding::mayBeSubQuery)) {
      outerRows.add(stores::share);
    }
    Duplicate copy = new Duplicate(DomainSource.trimmed(outerRows.build(), read), workspace);
    Relation first =
        new Order(Relations.where(copy.relation(), List.of(copy.of(needed))), List.of(), 0, 1);
    return new Pair(JoinKind.SEMI, subQuery, first, List.of());
  }

  /// The node, such that it raises no error unless it is needed.
  private Relation harmless(Relation node) {
    if (!Properties.canFail(node)) {
      return node;
    }
    if (node instanceof Compute && Properties.hasExactlyOneRow(node)) {
      return node.mapInputs(this::harmless)
          .mapExprs(UnaryOperator.identity(), value -> Predicates.guarded(needed, value));
    }
    return isTotal(node) ? node.mapInputs(this::empty) : empty(node);
  }

  /// As [#harmless], and without rows unless it is needed.
  private Relation empty(Relation node) {
    if (!Properties.canFail(node) || node.inputs().isEmpty() || isTotal(node)) {
      return Relations.where(isTotal(node) ? harmless(node) : node, List.of(needed));
    }
    return node instanceof Pair pair && pair.kind() != JoinKind.FULL
        ? pair.with(empty(pair.left()), harmless(pair.right()), pair.conditions())
        : node.mapInputs(this::empty);
  }

  /// If each guard copied the sub-queries that it reads, each further one would double the plan.
  private static boolean mayBeSubQuery(Relation node) {
    return node instanceof Group || (node instanceof Pair && !JoinRegion.isInnerJoin(node));
  }

  private static boolean isTotal(Relation node) {
    return node instanceof Group group && group.keys().isEmpty();
  }
}
