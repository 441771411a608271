package dev.isinglass.plan.subquery;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.Sort;
import java.util.List;

/// Keeps the rows that tie with the last one of a top-k, without sorting them all.
///
/// ```sql
/// SELECT * FROM t ORDER BY x FETCH FIRST 3 ROWS WITH TIES
/// -- becomes, with NULL equal to NULL,
/// SELECT * FROM t WHERE x IN (SELECT x FROM t ORDER BY x LIMIT 3) ORDER BY x
/// ```
public final class Ties {
  private Ties() {}

  public static Relation keep(Order order, Stores stores, Workspace workspace) {
    if (order.fetch() == 0 || order.end() == Sort.ALL) {
      return order;
    }
    List<Column> keys = order.keys().stream().map(key -> workspace.column(key.column())).toList();
    Relation rows = order.input();
    boolean repeatable = Repeatability.holds(rows, Relations.numbers(keys));
    if (Properties.standsAlone(rows)
        && (!repeatable
            || Relations.contains(rows, node -> node instanceof Group || node instanceof Pair))) {
      rows = stores.share(rows);
    } else if (!repeatable) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "WITH TIES is not supported on rows that depend on an enclosing query and may differ when computed twice");
    }
    Duplicate top =
        new Duplicate(
            new Order(
                DomainSource.trimmed(rows, Relations.numbers(keys)), order.keys(), 0, order.end()),
            workspace);
    Relation kept =
        new Pair(JoinKind.SEMI, rows, top.relation(), Predicates.notDistinct(keys, top.of(keys)));
    return new Order(kept, order.keys(), order.offset(), Sort.ALL);
  }
}
