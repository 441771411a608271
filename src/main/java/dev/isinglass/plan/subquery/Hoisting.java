package dev.isinglass.plan.subquery;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// Lifts a sub-query's correlated conditions to its top, where they become a join's conditions.
///
/// Whatever they pass then sees more rows, so they pass nothing that could fail.
final class Hoisting {
  /// A relation that reads no outer column, and the conditions that its rows must meet.
  record Hoisted(Relation relation, List<Expr> conditions) {}

  /// Rows with the columns that the outer row must equal.
  record Keyed(Relation relation, List<Column> keys, List<Expr> conditions) {}

  private final BitSet outer;
  private final Workspace workspace;

  Hoisting(BitSet outer, Workspace workspace) {
    this.outer = outer;
    this.workspace = workspace;
  }

  Optional<Hoisted> hoist(Relation node) {
    if (!Properties.freeColumns(node).intersects(outer)) {
      return Optional.of(new Hoisted(node, List.of()));
    }
    return switch (node) {
      case Where(var input, var conditions) ->
          hoist(input)
              .map(
                  below ->
                      new Hoisted(below.relation, Relations.concat(below.conditions, conditions)));
      case Pair pair when pair.kind() == JoinKind.INNER -> hoistFromBothSides(pair);
      case Relation _ when Properties.canFailItself(node) || isCorrelated(node.exprs()) ->
          Optional.empty();
      case Pair pair
          when pair.kind() != JoinKind.FULL
              && !Properties.freeColumns(pair.right()).intersects(outer) ->
          hoist(pair.left())
              .map(
                  left ->
                      new Hoisted(
                          pair.with(left.relation, pair.right(), pair.conditions()),
                          left.conditions));
      case Order order when !order.limits() -> hoist(order.input());
      case Compute _, Flatten _ ->
          hoist(node.inputs().getFirst())
              .map(below -> new Hoisted(node.mapInputs(_ -> below.relation), below.conditions));
      case Group group when group.keys().isEmpty() -> Optional.empty();
      case Group _, Order _, Over _ ->
          hoistEqualities(node.inputs().getFirst())
              .map(
                  below ->
                      new Hoisted(
                          PerKey.apply(node, below.relation, below.keys, workspace),
                          below.conditions));
      default -> Optional.empty();
    };
  }

  /// Succeeds if each outer row sees all the rows with certain keys, or else none.
  Optional<Keyed> hoistEqualities(Relation node) {
    return hoist(node).flatMap(this::toKeys);
  }

  private Optional<Keyed> toKeys(Hoisted hoisted) {
    BitSet inner = Relations.gives(hoisted.relation);
    List<Expr> local = new ArrayList<>();
    List<Expr> correlated = new ArrayList<>();
    for (Expr condition : hoisted.conditions) {
      if (Exprs.isVolatile(condition) || (!correlated.isEmpty() && !Predicates.isSafe(condition))) {
        return Optional.empty();
      }
      (Relations.touches(condition, outer) ? correlated : local).add(condition);
    }
    Builder rows = new Builder(Relations.where(hoisted.relation, local), workspace);
    List<Column> keys = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    for (Expr condition : correlated) {
      if (!Relations.touches(condition, inner)) {
        conditions.add(condition);
        continue;
      }
      Optional<Predicates.Equality> equality = Predicates.equality(condition, outer, inner);
      if (equality.isEmpty()) {
        return Optional.empty();
      }
      Column key = rows.column(equality.get().right(), "correlation_key");
      keys.add(key);
      conditions.add(condition.withArgs(List.of(equality.get().left(), key)));
    }
    return Optional.of(new Keyed(rows.build(), keys.stream().distinct().toList(), conditions));
  }

  private Optional<Hoisted> hoistFromBothSides(Pair pair) {
    Optional<Hoisted> left = hoist(pair.left());
    Optional<Hoisted> right = hoist(pair.right());
    if (left.isEmpty() || right.isEmpty()) {
      return Optional.empty();
    }
    List<Expr> below = Relations.concat(left.get().conditions, right.get().conditions);
    if (below.stream().anyMatch(Exprs::isVolatile)) {
      return Optional.empty();
    }
    Relation product = pair.with(left.get().relation, right.get().relation, List.of());
    return Optional.of(new Hoisted(product, Relations.concat(below, pair.conditions())));
  }

  private boolean isCorrelated(List<Expr> exprs) {
    return Relations.reads(exprs).intersects(outer);
  }
}
