package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Store;
import java.util.function.Predicate;

/// Spares a recursion work: the tables in its step are read once and not in each round, and it
/// stops when it has the rows that a LIMIT asks for.
public final class Recursions {
  private Recursions() {}

  public static Relation apply(Relation plan, Workspace workspace) {
    return Relations.rewrite(
        Relations.rewrite(plan, Recursions::stopEarly),
        node -> node instanceof Recursion recursion ? readTablesOnce(recursion, workspace) : node);
  }

  private static Relation stopEarly(Relation node) {
    if (node instanceof With(var store, Recursion whole, var body)) {
      long wanted = wanted(body, store, Sort.ALL);
      return new With(
          store, new Recursion(whole.latest(), whole.rounds(), whole.distinct(), wanted), body);
    }
    return node;
  }

  /// How many of the store's leading rows are read to give the node's first `rows` rows.
  private static long wanted(Relation node, Store store, long rows) {
    if (node instanceof Stored stored) {
      return stored.store().equals(store) ? rows : 0;
    }
    long below =
        switch (node) {
          case Compute _, Keep _ -> rows;
          case Order order when order.keys().isEmpty() -> order.end();
          default -> Sort.ALL;
        };
    return node.inputs().stream().mapToLong(input -> wanted(input, store, below)).max().orElse(0);
  }

  private static Relation readTablesOnce(Recursion recursion, Workspace workspace) {
    Stores stores = new Stores(workspace);
    Predicate<Relation> changes =
        node ->
            node instanceof With
                || node.exprs().stream().anyMatch(Exprs::isVolatile)
                || (node instanceof Stored stored && isOfOneRound(stored.store(), recursion));
    return stores.around(
        recursion.with(recursion.seed(), shareConstantParts(recursion.step(), changes, stores)));
  }

  private static boolean isOfOneRound(Store store, Recursion recursion) {
    return store.perRound()
        || Relations.contains(
            recursion.step(), node -> node instanceof With with && with.store().equals(store));
  }

  private static Relation shareConstantParts(
      Relation node, Predicate<Relation> changes, Stores stores) {
    if (Relations.contains(node, changes)) {
      return node.mapInputs(input -> shareConstantParts(input, changes, stores));
    }
    return Relations.contains(node, Read.class::isInstance) ? stores.share(node) : node;
  }
}
