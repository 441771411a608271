package dev.isinglass.sql.pipeline;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.Duplicate;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Stores;
import dev.isinglass.sql.algebra.Trimming;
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

  public static LogicalNode keep(LogicalSort sort, Stores stores) {
    if (sort.fetch() == 0 || sort.end() == LogicalSort.ALL) {
      return sort;
    }
    List<Variable> keys = OrderKey.columns(sort.keys());
    LogicalNode rows = sort.input();
    boolean repeatable = Repeatability.holds(rows, References.numbers(keys));
    if (Properties.standsAlone(rows)
        && (!repeatable
            || rows.contains(
                node -> node instanceof LogicalAggregate || node instanceof LogicalJoin))) {
      rows = stores.share(rows);
    } else if (!repeatable) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "WITH TIES is not supported on rows that depend on an enclosing query and may differ when computed twice");
    }
    Duplicate top =
        new Duplicate(
            new LogicalSort(
                Trimming.essence(rows, References.numbers(keys)), sort.keys(), 0, sort.end()));
    LogicalNode kept =
        new LogicalJoin(
            JoinKind.SEMI, rows, top.relation(), Predicates.notDistinct(keys, top.of(keys)));
    return new LogicalSort(kept, sort.keys(), sort.offset(), LogicalSort.ALL);
  }
}
