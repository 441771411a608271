package dev.isinglass.plan.logical.subquery;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalUnnest;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Properties;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// Lifts a sub-query's correlated conditions to its top, where they become a join's conditions.
///
/// Whatever they pass then sees more rows, so they pass nothing that could fail.
record Hoisting(BitSet outer) {
  /// A relation that reads no outer column, and the conditions that its rows must meet.
  record Hoisted(LogicalNode relation, List<Expr> conditions) {}

  /// Rows with the columns that the outer row must equal.
  record Keyed(LogicalNode relation, List<Variable> keys, List<Expr> conditions) {}

  Optional<Hoisted> hoist(LogicalNode node) {
    if (!Properties.freeColumns(node).intersects(outer)) {
      return Optional.of(new Hoisted(node, List.of()));
    }
    return switch (node) {
      case LogicalFilter filter ->
          hoist(filter.input())
              .map(
                  below ->
                      new Hoisted(
                          below.relation, Exprs.concat(below.conditions, filter.conditions())));
      case LogicalJoin join when join.kind() == JoinKind.INNER -> hoistFromBothSides(join);
      case LogicalNode _
          when Properties.canFailItself(node) || References.reads(node.exprs()).intersects(outer) ->
          Optional.empty();
      case LogicalJoin join
          when join.kind() != JoinKind.FULL
              && !Properties.freeColumns(join.right()).intersects(outer) ->
          hoist(join.left())
              .map(
                  left ->
                      new Hoisted(
                          join.with(left.relation, join.right(), join.conditions()),
                          left.conditions));
      case LogicalSort sort when !sort.limits() -> hoist(sort.input());
      case LogicalProject _, LogicalUnnest _ ->
          hoist(node.input())
              .map(below -> new Hoisted(node.mapInputs(_ -> below.relation), below.conditions));
      case LogicalAggregate aggregate when aggregate.keys().isEmpty() -> Optional.empty();
      case LogicalAggregate _, LogicalSort _, LogicalWindow _ ->
          hoistEqualities(node.input())
              .map(
                  below ->
                      new Hoisted(
                          PerKey.apply(node, below.relation, below.keys), below.conditions));
      default -> Optional.empty();
    };
  }

  /// Succeeds if each outer row sees all the rows with certain keys, or else none.
  Optional<Keyed> hoistEqualities(LogicalNode node) {
    return hoist(node).flatMap(this::toKeys);
  }

  private Optional<Keyed> toKeys(Hoisted hoisted) {
    BitSet inner = hoisted.relation.gives();
    List<Expr> local = new ArrayList<>();
    List<Expr> correlated = new ArrayList<>();
    for (Expr condition : hoisted.conditions) {
      if (Exprs.isVolatile(condition) || (!correlated.isEmpty() && !Predicates.isSafe(condition))) {
        return Optional.empty();
      }
      (References.touches(condition, outer) ? correlated : local).add(condition);
    }
    PlanBuilder rows = new PlanBuilder(LogicalFilter.of(hoisted.relation, local));
    List<Variable> keys = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    for (Expr condition : correlated) {
      if (!References.touches(condition, inner)) {
        conditions.add(condition);
        continue;
      }
      Optional<Predicates.Equality> equality = Predicates.equality(condition, outer, inner);
      if (equality.isEmpty()) {
        return Optional.empty();
      }
      Variable key = rows.column(equality.get().right(), "correlation_key");
      keys.add(key);
      conditions.add(condition.withArgs(List.of(equality.get().left(), key)));
    }
    return Optional.of(new Keyed(rows.build(), keys.stream().distinct().toList(), conditions));
  }

  private Optional<Hoisted> hoistFromBothSides(LogicalJoin join) {
    Optional<Hoisted> left = hoist(join.left());
    Optional<Hoisted> right = hoist(join.right());
    if (left.isEmpty() || right.isEmpty()) {
      return Optional.empty();
    }
    List<Expr> below = Exprs.concat(left.get().conditions, right.get().conditions);
    if (below.stream().anyMatch(Exprs::isVolatile)) {
      return Optional.empty();
    }
    LogicalNode product = join.with(left.get().relation, right.get().relation, List.of());
    return Optional.of(new Hoisted(product, Exprs.concat(below, join.conditions())));
  }
}
