package dev.isinglass.plan.logical;

import static dev.isinglass.expr.aggregate.PositionFunction.RANK;
import static dev.isinglass.expr.aggregate.PositionFunction.ROW_NUMBER;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.expr.time.TimeFunctions;
import dev.isinglass.hooks.pair.Axis;
import dev.isinglass.plan.physical.Nearest;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.OrderKey;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/// Tells a join that only each row's first matches will be kept.
///
/// ```sql
/// FROM a, b QUALIFY row_number() OVER (PARTITION BY a.id ORDER BY distance(a.x, b.x)) <= 3
/// -- becomes
/// FROM a, b /* for each row of a, the first 3 of b by distance(a.x, b.x) */
/// QUALIFY row_number() OVER (PARTITION BY a.id ORDER BY distance(a.x, b.x)) <= 3
/// ```
///
/// A `LATERAL` sub-query with a `LIMIT`, and an `ASOF JOIN`, have this form once decorrelated. The
/// window stays: the first rows of a partition are among the first of each of its left rows, so the
/// keys need not be unique, and the join may give more than it is asked for.
public final class SearchNearest extends PlannerRule {
  public SearchNearest() {
    super(node(LogicalFilter.class, filter -> below(filter) instanceof LogicalWindow));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalFilter filter = call.rel(0);
    LogicalWindow window = (LogicalWindow) below(filter);
    if (!(below(window) instanceof LogicalJoin join)
        || join.ranking() != null
        || (join.kind() != JoinKind.INNER && join.kind() != JoinKind.LEFT)
        || window.partition().isEmpty()
        || window.order().isEmpty()
        || !window.calls().stream().allMatch(each -> each.is(RANK) || each.is(ROW_NUMBER))) {
      return;
    }
    long count =
        Predicates.greatestAllowed(
            inline(Exprs.and(filter.conditions()), filter), window.defines());
    OrderKey first = window.order().getFirst();
    Expr key = inline(first.column(), window);
    // A length of time has bounds only in seconds, which may tie where it does not.
    boolean length = key.type().kind() == Kind.INTERVAL;
    Expr distance =
        length ? TimeFunctions.EXTRACT.call(Exprs.text(TimeField.EPOCH.sqlName()), key) : key;
    List<Expr> partition =
        window.partition().stream().map(column -> inline(column, window)).toList();
    boolean swapped = join.kind() == JoinKind.INNER && !decides(join.left(), partition);
    LogicalNode left = swapped ? join.right() : join.left();
    LogicalNode right = swapped ? join.left() : join.right();
    if (count < 1
        || count > Nearest.LARGEST_COUNT
        || !decides(left, partition)
        || Exprs.isVolatile(distance)
        || Exprs.isVolatile(Exprs.and(join.conditions()))
        || !Axis.isNarrow(distance.type())
        || !dependsOnPair(distance, join.conditions(), left.gives(), right.gives())) {
      return;
    }
    boolean withTies =
        length
            || window.order().size() > 1
            || window.calls().stream().anyMatch(each -> each.is(RANK));
    LogicalJoin ranked =
        join.with(left, right, join.conditions())
            .ranked(
                new LogicalJoin.Ranking(
                    distance, first.descending(), first.nullsFirst(), (int) count, withTies));
    call.transformTo(replaceJoin(filter, ranked));
  }

  /// A join by keys alone, ordered by one side alone, is left as it is: the side with the order
  /// would have to be stored, however large, and could no longer be pruned by the other's keys.
  private static boolean dependsOnPair(
      Expr distance, List<Expr> conditions, BitSet left, BitSet right) {
    return References.touches(distance, right)
        && (References.touches(distance, left)
            || conditions.stream()
                .anyMatch(
                    term ->
                        References.touches(term, left)
                            && References.touches(term, right)
                            && Predicates.equality(term, left, right).isEmpty()));
  }

  private static boolean decides(LogicalNode side, List<Expr> partition) {
    BitSet columns = side.gives();
    return partition.stream()
        .allMatch(key -> References.within(key, columns) && !Exprs.isVolatile(key));
  }

  private static boolean keepsRows(LogicalNode node) {
    return node instanceof LogicalProject || node instanceof LogicalTrim;
  }

  /// The first node under this one that does more than choose and compute columns.
  private static LogicalNode below(LogicalNode node) {
    return keepsRows(node.input()) ? below(node.input()) : node.input();
  }

  /// An expression over the node's input, written over the columns of [#below].
  private static Expr inline(Expr expr, LogicalNode node) {
    LogicalNode input = node.input();
    if (!keepsRows(input)) {
      return expr;
    }
    return inline(
        input instanceof LogicalProject project
            ? References.substitute(expr, project.values())
            : expr,
        input);
  }

  private static LogicalNode replaceJoin(LogicalNode node, LogicalJoin join) {
    return node instanceof LogicalJoin ? join : node.mapInputs(input -> replaceJoin(input, join));
  }
}
