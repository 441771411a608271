package dev.isinglass.exec.join;

import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.hooks.pair.PairCondition;
import dev.isinglass.plan.physical.Indexing;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Nearest;
import dev.isinglass.plan.physical.PlanText;
import dev.isinglass.report.JoinReport;
import dev.isinglass.report.JoinReport.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// How a join is to find its pairs, in the words of the report.
final class JoinMethod {
  private JoinMethod() {}

  /// The report of a join that has not tested a pair yet.
  static JoinReport planned(Join join) {
    String type = join.type().name().toLowerCase(Locale.ROOT);
    Schema columns = PlanText.columnsOf(join);
    Indexing indexing = join.indexing();
    PairCondition pairs = join.bounds().orElse(null);
    if (indexing == null || pairs == null) {
      return join.keys().isEmpty()
          ? new JoinReport(type, Method.CROSS, null, whyCross(join, columns), 0)
          : new JoinReport(type, Method.HASH, null, null, 0);
    }
    List<String> parts = new ArrayList<>();
    if (!pairs.sources().isEmpty()) {
      parts.add(SqlText.of(Exprs.and(pairs.sources()), columns::name));
    }
    Nearest nearest = indexing.nearest();
    if (nearest == null) {
      return new JoinReport(type, Method.INDEX, parts.getFirst(), null, 0);
    }
    parts.add(PlanText.nearest(nearest, columns));
    String reason =
        pairs.boundsDistance()
            ? null
            : "every match is measured: "
                + PairCondition.obstacle(nearest.distance(), join.leftColumns());
    return new JoinReport(type, Method.NEAREST, String.join("; ", parts), reason, 0);
  }

  private static String whyCross(Join join, Schema columns) {
    BitSet left = join.leftColumns();
    @Nullable Expr related =
        Exprs.conjuncts(join.condition()).stream()
            .filter(term -> Exprs.columns(term).intersects(left))
            .filter(term -> Exprs.columns(term).length() > left.length())
            .findFirst()
            .orElse(null);
    if (related == null) {
      return "no condition reads both sides";
    }
    if (join.indexing() == null) {
      return "hooks or pruning are off";
    }
    return SqlText.of(related, columns::name)
        + ": "
        + (join.type() == Join.Type.MARK && PairCondition.hasBounds(related, left)
            ? "every pair is needed to tell NULL from FALSE"
            : PairCondition.obstacle(related, left));
  }
}
