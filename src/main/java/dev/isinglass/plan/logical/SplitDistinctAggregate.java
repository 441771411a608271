package dev.isinglass.plan.logical;

import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.Measure;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/// Removes the duplicates in a grouping of their own, which is faster than a set for each group.
///
/// ```sql
/// SELECT k, count(DISTINCT x) FROM t GROUP BY k
/// -- becomes
/// SELECT k, count(x) FROM (SELECT DISTINCT k, x FROM t) GROUP BY k
/// ```
public final class SplitDistinctAggregate extends PlannerRule {
  public SplitDistinctAggregate() {
    super(node(LogicalAggregate.class, aggregate -> areDistinctOfOneColumn(aggregate.measures())));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalAggregate aggregate = call.rel(0);
    Variable value = aggregate.measures().getFirst().args().getFirst();
    List<Variable> keys =
        Exprs.concat(aggregate.keys(), List.of(value)).stream().distinct().toList();
    List<Measure> plain =
        aggregate.measures().stream()
            .map(old -> Measure.of(old.column(), old.function(), value))
            .toList();
    call.transformTo(
        new LogicalAggregate(
            new LogicalAggregate(aggregate.input(), keys, List.of()), aggregate.keys(), plain));
  }

  private static boolean areDistinctOfOneColumn(List<Measure> measures) {
    return !measures.isEmpty()
        && measures.stream()
            .allMatch(
                measure ->
                    measure.distinct()
                        && measure.args().size() == 1
                        && measure.args().equals(measures.getFirst().args())
                        && measure.filter() == null
                        && measure.order().isEmpty());
  }
}
