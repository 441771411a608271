package dev.isinglass.plan.logical;

import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.algebra.LogicalShare;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalStore;
import dev.isinglass.sql.algebra.LogicalStoreScan;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.Stores;
import java.util.List;
import java.util.function.Predicate;

/// Spares a recursion work: the tables in its step are read once and not in each round, and it
/// stops when it has the rows that a LIMIT asks for.
public final class Recursions implements LogicalProgram {
  @Override
  public LogicalNode apply(LogicalNode plan) {
    if (!(plan instanceof LogicalShare)) {
      return plan;
    }
    return plan.rewrite(Recursions::stopEarly)
        .rewrite(node -> node instanceof LogicalRecurse recurse ? readTablesOnce(recurse) : node);
  }

  private static LogicalNode stopEarly(LogicalNode node) {
    if (node instanceof LogicalShare share && share.definition() instanceof LogicalRecurse whole) {
      long wanted = wanted(share.body(), share.store(), LogicalSort.ALL);
      return new LogicalShare(
          share.store(),
          new LogicalRecurse(whole.seed(), whole.step(), whole.rounds(), wanted),
          share.body());
    }
    return node;
  }

  /// How many of the store's leading rows are read to give the node's first `rows` rows.
  private static long wanted(LogicalNode node, LogicalStore store, long rows) {
    if (node instanceof LogicalStoreScan stored) {
      return stored.store().equals(store) ? rows : 0;
    }
    long below =
        switch (node) {
          case LogicalProject _, LogicalTrim _ -> rows;
          case LogicalSort sort when sort.keys().isEmpty() -> sort.end();
          default -> LogicalSort.ALL;
        };
    return node.inputs().stream().mapToLong(input -> wanted(input, store, below)).max().orElse(0);
  }

  private static LogicalNode readTablesOnce(LogicalRecurse recurse) {
    Stores stores = new Stores();
    Predicate<LogicalNode> changes =
        node ->
            node instanceof LogicalShare
                || node.isVolatile()
                || (node instanceof LogicalStoreScan stored
                    && isOfOneRound(stored.store(), recurse));
    return stores.around(
        recurse.withInputs(
            List.of(recurse.seed(), shareConstantParts(recurse.step(), changes, stores))));
  }

  private static boolean isOfOneRound(LogicalStore store, LogicalRecurse recurse) {
    return store.perRound()
        || recurse
            .step()
            .contains(node -> node instanceof LogicalShare share && share.store().equals(store));
  }

  private static LogicalNode shareConstantParts(
      LogicalNode node, Predicate<LogicalNode> changes, Stores stores) {
    if (node.contains(changes)) {
      return node.mapInputs(input -> shareConstantParts(input, changes, stores));
    }
    return node.contains(LogicalScan.class::isInstance) ? stores.share(node) : node;
  }
}
